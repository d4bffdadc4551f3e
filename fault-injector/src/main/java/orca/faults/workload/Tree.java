package orca.faults.workload;

import java.io.IOException;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.EnsembleException;
import orca.faults.history.Recorder;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;

/** The nodes that clients work on: few, so that they often meet. */
final class Tree {
    static final List<String> REGISTERS = numbered("/register-", 3);
    static final List<String> LISTS = numbered("/list-", 8);
    static final String LOCK = "/lock";
    /** The parent of nodes that are deleted again. */
    static final String ITEMS = "/items";
    private static final List<String> ALL =
            Stream.of(REGISTERS, LISTS, List.of(LOCK, ITEMS)).flatMap(List::stream).toList();

    private Tree() {}

    static void create(Ensemble ensemble, Recorder recorder) throws IOException, InterruptedException {
        var session = new Session("setup", List.of(ensemble.awaitLeader()), 0, recorder);
        try {
            for (String path : ALL) {
                session.handle().create(path, new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
            }
            session.sync().join();
        } catch (KeeperException e) {
            throw new EnsembleException("Cannot create the workload's nodes", e);
        } finally {
            session.close();
        }
    }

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
