package orca.scenarios.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import orca.faults.ensemble.Distribution;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.EnsembleBuilder;
import orca.faults.ensemble.Server;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same random operations give the same results, errors and events on stock 3.9 and in every mode. */
class DifferentialIT {
    private static final long SEED = Long.getLong("differential.seed", 1);
    private static final int STEPS = Integer.getInteger("differential.steps", 1200);
    private static List<String> expected;

    @BeforeAll
    static void recordStock() throws Exception {
        try (Ensemble stock = configured().distribution(Distribution.STOCK_3_9).voters(1).start()) {
            expected = run(stock.server(1), stock.server(1));
        }
        assertThat(String.join("\n", expected)).as("what the script covers").contains("NONODE", "NODEEXISTS", "NOAUTH",
                "BADVERSION", "NOTEMPTY", "NOCHILDRENFOREPHEMERALS", "INVALIDACL", "NOWATCHER", "NodeCreated",
                "NodeDeleted", "NodeDataChanged", "NodeChildrenChanged", "error -2", "created 15");
    }

    @ParameterizedTest
    @CsvSource({"classic,async", "strong,async", "weak,async", "orca,async", "orca,sync", "linearizable,async"})
    void ensembleAnswersAsStockDoes(String mode, String replication) throws Exception {
        try (Ensemble orca = configured().config("orca.mode", mode).config("orca.replication", replication)
                .voters(2).observers(1).start()) {
            // Between them, the modes put each kind of server on each side.
            Server follower = orca.server(3 - orca.awaitLeader().id());
            boolean viaObserver = mode.equals("classic") || replication.equals("sync");
            assertSameAsStock(run(follower, viaObserver ? orca.server(3) : orca.awaitLeader()));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"classic", "orca"})
    void standaloneAnswersAsStockDoes(String mode) throws Exception {
        try (Ensemble orca = configured().config("orca.mode", mode).voters(1).start()) {
            assertSameAsStock(run(orca.server(1), orca.server(1)));
        }
    }

    private static EnsembleBuilder configured() {
        return Ensemble.builder().config("extendedTypesEnabled", "true").config("maxSessionTimeout", "30000")
                .jvmOptions(List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1",
                        "-Dznode.container.checkIntervalMs=3600000"));
    }

    private static List<String> run(Server first, Server second) throws Exception {
        try (RandomScript script = new RandomScript(SEED, first.address(), second.address())) {
            return script.run(STEPS);
        }
    }

    private static void assertSameAsStock(List<String> actual) {
        for (int line = 0; line < Math.min(actual.size(), expected.size()); line++) {
            assertThat(actual.get(line)).as("after %s", expected.subList(Math.max(0, line - 5), line))
                    .isEqualTo(expected.get(line));
        }
        assertThat(actual).hasSameSizeAs(expected);
    }
}
