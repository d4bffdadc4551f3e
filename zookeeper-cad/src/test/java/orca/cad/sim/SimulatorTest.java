package orca.cad.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Runs seeded schedules. The properties {@code schedules}, {@code firstSeed} and {@code seed} choose which. */
class SimulatorTest {
    private static final long QUICK_SAMPLE = 1_000;

    @Test
    void schedulesBreakNoInvariant() {
        long first = Long.parseLong(System.getProperty("firstSeed", "0"));
        long count = Long.parseLong(System.getProperty("schedules", Long.toString(QUICK_SAMPLE)));
        Tally tally = new Tally();

        LongStream.range(first, first + count).parallel().forEach(seed -> run(seed, tally));

        System.out.println(count + " schedules passed: " + tally);
        if (count >= QUICK_SAMPLE) {
            assertThat(List.of(tally.elections, tally.reads, tally.writes, tally.watchEvents, tally.reconnects,
                    tally.expiries)).extracting(LongAdder::sum).allMatch(sum -> sum > count / 20);
        }
    }

    @Test
    void seedDecidesEveryEvent() {
        assertThat(traceOf(7)).hasSizeGreaterThan(100).isEqualTo(traceOf(7)).isNotEqualTo(traceOf(8));
    }

    @Test
    @EnabledIfSystemProperty(named = "seed", matches = ".+")
    void replay() {
        new Schedule(Long.parseLong(System.getProperty("seed"))).tracedTo(System.out::println).run();
    }

    private static void run(long seed, Tally tally) {
        try {
            new Schedule(seed).monitoredBy(cluster -> tally).run();
        } catch (AssertionError | RuntimeException failure) {
            throw new AssertionError("Seed " + seed + " fails: " + failure.getMessage()
                    + "\nReplay it: mvn -q -pl zookeeper-cad test -Dtest=SimulatorTest#replay -Dseed=" + seed, failure);
        }
    }

    private static List<String> traceOf(long seed) {
        List<String> lines = new ArrayList<>();
        new Schedule(seed).tracedTo(lines::add).run();
        return lines;
    }
}
