package orca.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import orca.cad.Mode;
import orca.faults.Json;
import orca.load.Load;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ReportTest {
    private static final Machine MACHINE = new Machine(2, 24_000, "Linux amd64", "17");
    private static final Contender OLD = Contender.BASE;
    private static final Contender UNSAFE = Contender.BASE_NO_SYNC;
    private static final Contender NEW = Contender.STOCK.get(2);
    private static final Contender ORCA = Contender.of(Mode.ORCA, Map.of("orca.replication", "sync"));
    private static final Load W = Load.parse("W");
    private static final Load D = Load.parse("dx100");

    private final Results results = new Results(new Plan(List.of(OLD, UNSAFE, NEW, ORCA), List.of(W, D), 5, 10, 10_000,
            Duration.ofSeconds(60), Duration.ofSeconds(15), 3, new Jvm(512, List.of())), MACHINE);

    @Test
    void ratioIsToTheFastestStockSystemThatFsyncs() {
        results.add(OLD, W, figures(2700));
        results.add(OLD, W, figures(3300));
        results.add(UNSAFE, W, figures(6000));
        results.add(NEW, W, figures(2000));
        results.add(OLD, D, figures(1000));
        results.add(NEW, D, figures(2000));
        results.add(ORCA, D, new Figures(9000, 250, 1500, 40, 30, 0.125, 7, Map.of()));

        String report = results.markdown().replaceAll(" +", " ").replaceAll("--+", "--");

        assertThat(results.isClean()).isTrue();
        assertThat(report).isEqualTo("""
                | Load | System | ops/s | Spread | Ratio | To nosync | p50 ms | p99 ms | Server CPU us/op \
                | Reads waited | Errors | Can lose |
                |--|--|--:|--:|--:|--:|--:|--:|--:|--:|--:|--|
                | W | ZooKeeper 3.4.14 | 3,000 | 20% | 1.00x | 0.50x | 1.00 | 2.00 | 300 | - | 0 \
                | nothing acknowledged |
                | W | ZooKeeper 3.4.14, forceSync=no | 6,000 | - | 2.00x | 1.00x | 1.00 | 2.00 | 300 | - | 0 \
                | writes already read |
                | W | ZooKeeper 3.9.6 | 2,000 | - | 0.67x | 0.33x | 1.00 | 2.00 | 300 | - | 0 | nothing acknowledged |
                | Dx100 | ZooKeeper 3.4.14 | 1,000 | - | 0.50x | - | 1.00 | 2.00 | 300 | - | 0 | nothing acknowledged |
                | Dx100 | ZooKeeper 3.9.6 | 2,000 | - | 1.00x | - | 1.00 | 2.00 | 300 | - | 0 | nothing acknowledged |
                | Dx100 | ORCA orca | 9,000 | - | 4.50x | - | 0.25 | 1.50 | 40 | 12.5% | 0 | writes not yet read |

                5 servers with 512 MB of heap and the client share 2 cores (Linux amd64, Java 17).
                10 sessions, 10,000 records of 1,000 bytes, 60 s of warm-up, 15 s per load, \
                medians of 3 interleaved rounds.
                ORCA ran with orca.replication=sync.
                Each ensemble was started and warmed once, and was frozen while another was measured.
                Ratios are to the fastest stock system with forceSync=yes in this run: \
                ZooKeeper 3.4.14 on W; ZooKeeper 3.9.6 on Dx100.
                This report is incomplete: some figures or rounds are missing.

                Stale reads, which are not errors:

                - ORCA orca missed a newly inserted record in 7 reads of Dx100.
                """);
    }

    @Test
    void medianDoesNotHideTheErrorsOfOneRound() throws Exception {
        results.add(ORCA, W, figures(900));
        results.add(ORCA, W, new Figures(100, 1, 1, 1, 1, null, 0, Map.of("CONNECTIONLOSS", 4L)));
        results.add(ORCA, W, figures(800));

        JsonNode report = Json.MAPPER.readTree(results.json());

        assertThat(results.isClean()).isFalse();
        assertThat(report.at("/results/0/opsPerSecond").asDouble()).isEqualTo(800);
        assertThat(report.at("/results/0/errors/CONNECTIONLOSS").asLong()).isEqualTo(4);
        assertThat(report.at("/results/0/rounds/1/opsPerSecond").asDouble()).isEqualTo(100);
        assertThat(report.at("/results/0/ratio").isNull()).isTrue();
        assertThat(results.markdown())
                .contains(" 4 | writes", "There are no ratios", "- ORCA orca had errors on W: {CONNECTIONLOSS=4}");
    }

    @Test
    void medianOfAnEvenNumberOfRoundsIsBetweenTheMiddleTwo() {
        assertThat(Figures.summarize(List.of(figures(1), figures(100), figures(4), figures(2)))).isEqualTo(figures(3));
    }

    @Test
    void abandonedTrialIsReported() {
        results.addProblem("Trial 1 was abandoned.\nserver 2 exited");

        assertThat(results.isClean()).isFalse();
        assertThat(results.markdown()).endsWith("- Trial 1 was abandoned.\n  - server 2 exited\n");
    }

    @Test
    void passesAlternateInDirection() {
        assertThat(Stream.of(0, 1, 2).flatMap(pass -> Field.inTurn(List.of("a", "b", "c"), pass).stream()))
                .containsExactly("a", "b", "c", "c", "b", "a", "a", "b", "c");
    }

    @Test
    void ensemblesStayUpOnlyIfMemoryHoldsThemAll() {
        assertThat(results.plan().keepsEnsemblesUp(MACHINE)).isTrue();
        assertThat(results.plan().keepsEnsemblesUp(new Machine(2, 8_000, "Linux amd64", "17"))).isFalse();
    }

    private static Figures figures(double opsPerSecond) {
        return new Figures(opsPerSecond, 1000, 2000, 300, 30, null, 0, Map.of());
    }
}
