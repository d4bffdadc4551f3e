package orca.scenarios.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import orca.faults.ensemble.EnsembleBuilder;
import orca.faults.ensemble.Server;
import orca.scenarios.Client;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** With a flush interval of a minute, nothing but the shutdown itself saves the last writes. */
@Timeout(400)
class SigtermIT {
    static Stream<String> modes() {
        return Stream.of("classic", "strong", "weak", "orca", "linearizable");
    }

    @ParameterizedTest
    @MethodSource("modes")
    void ensembleLosesNothingWhenItsLeaderAndThenAllAreStopped(String mode) throws Exception {
        try (var ensemble = lazy(mode).start()) {
            Server first = ensemble.awaitLeader();
            List<Server> others = ensemble.followers();
            Map<String, Integer> acknowledged = new HashMap<>();
            try (var direct = new Load(first, "/direct", 10); var forwarded = new Load(others.get(0), "/sent", 10)) {
                direct.start();
                forwarded.start();
                first.stop();
                acknowledged.putAll(Map.of("/direct", direct.stop(), "/sent", forwarded.stop()));
                // In classic, the new epoch has no transaction yet when this session comes back.
                assertThat(forwarded.readOnceReconnected()).isGreaterThanOrEqualTo(forwarded.acknowledged());
            }
            Server second = ensemble.awaitLeader(others);
            assertHas(second, acknowledged);
            first.start();
            ensemble.awaitServing();

            try (var load = new Load(second, "/last", 10)) {
                load.write(50);
                ensemble.stopAll();
            }

            // Without the last leader, whose own disk would have the writes in any case.
            ensemble.servers().stream().filter(server -> !server.equals(second)).forEach(Server::start);
            assertHas(ensemble.awaitLeader(), Map.of("/last", 50));
        }
    }

    @ParameterizedTest
    @MethodSource("modes")
    void standaloneServerLosesNothing(String mode) throws Exception {
        try (var ensemble = lazy(mode).voters(1).start(); var load = new Load(ensemble.server(1), "/load", 10)) {
            load.start();

            ensemble.server(1).stop();

            int acknowledged = load.stop();
            ensemble.server(1).start();
            assertHas(ensemble.awaitLeader(), Map.of("/load", acknowledged));
        }
    }

    private static EnsembleBuilder lazy(String mode) {
        return Checks.patientEnsemble(mode).config("orca.flushMs", "60000");
    }

    private static void assertHas(Server server, Map<String, Integer> versions) throws Exception {
        try (var client = Client.connect(server)) {
            Map<String, Stat> znodes = client.topLevel();
            assertThat(znodes).containsKeys(versions.keySet().toArray(String[]::new));
            versions.forEach((path, version) ->
                    assertThat(znodes.get(path).getVersion()).as(path).isGreaterThanOrEqualTo(version));
        }
    }
}
