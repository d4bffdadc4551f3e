package orca.faults.workload;

import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The nodes that clients work on: few, so that they often meet. */
final class Tree {
    static final List<String> REGISTERS = numbered("/register-", 3);
    static final List<String> LISTS = numbered("/list-", 8);
    static final String LOCK = "/lock";
    static final List<String> ALL = Stream.of(REGISTERS, LISTS, List.of(LOCK)).flatMap(List::stream).toList();

    private Tree() {}

    static String anyRegister(RandomGenerator random) {
        return REGISTERS.get(random.nextInt(REGISTERS.size()));
    }

    static String anyList(RandomGenerator random) {
        return LISTS.get(random.nextInt(LISTS.size()));
    }

    private static List<String> numbered(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(number -> prefix + number).toList();
    }
}
