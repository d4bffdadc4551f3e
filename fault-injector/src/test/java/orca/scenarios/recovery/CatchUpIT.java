package orca.scenarios.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.faults.machine.Machines;
import orca.faults.machine.PowerCuts;
import orca.scenarios.Client;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way in which a returning server is brought level with the leader. */
@Timeout(400)
class CatchUpIT {
    @ParameterizedTest
    @ValueSource(strings = {"orca", "classic"})
    void followerThatWasAwayUnderFullLoadCatchesUpFromTheLog(String mode) throws Exception {
        try (var ensemble = Checks.patientEnsemble(mode).config("snapCount", "5000").start();
                var load = new Load(ensemble.awaitLeader(), "/load", 200).start()) {
            Server follower = ensemble.followers().get(0);
            follower.kill();
            load.awaitMore(10_000);

            follower.start();
            ensemble.awaitServing();

            load.awaitMore(300);
            int acknowledged = load.stop();
            assertThat(follower.log()).contains("Catching up from").doesNotContain("Taking the leader's snapshot");
            assertThat(Checks.identicalReplicas(ensemble).get("/load").getVersion()).isEqualTo(acknowledged);
        }
    }

    @Test
    void wipedServerTakesASnapshotUnderLoadOnceTheLogIsPurged() throws Exception {
        try (var ensemble = Checks.patientEnsemble("orca").config("snapCount", "5000").start();
                var load = new Load(ensemble.awaitLeader(), "/load", 200)) {
            Server leader = ensemble.awaitLeader();
            Server follower = ensemble.followers().get(0);
            List<Path> firstLog = Checks.files(leader, "log.");
            load.start();
            Checks.awaitLog(leader, "Took a snapshot");
            follower.kill();
            PathUtils.deleteDirectory(Checks.files(follower));
            Files.delete(firstLog.get(0));

            follower.start();
            ensemble.awaitServing();

            int acknowledged = load.stop();
            assertThat(follower.log()).contains("Taking the leader's snapshot");
            assertThat(Checks.identicalReplicas(ensemble).get("/load").getVersion()).isEqualTo(acknowledged);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oldLeaderGivesUpAWriteThatOnlyItHad(boolean inASnapshot) throws Exception {
        try (var ensemble = Checks.patientEnsemble("weak").config("orca.durablePaths", "/kept").start()) {
            Server old = ensemble.awaitLeader();
            List<Server> others = ensemble.followers();
            try (var client = Client.connect(old)) {
                client.add("/kept");
                others.forEach(Server::pause);
                client.add("/lost");
                Checks.soon().until(() -> Checks.index(old, "persisted") == Checks.index(old, "applied"));
            }
            ensemble.killAll();
            if (inASnapshot) {
                // A server that finds only logs takes a snapshot of all that they hold.
                Files.delete(Checks.files(old).resolve("snapshot.0"));
            }
            others.forEach(Server::start);
            try (var client = Client.connect(ensemble.awaitLeader(others))) {
                client.add("/later");
            }

            old.start();

            assertThat(Checks.identicalReplicas(ensemble)).containsOnlyKeys("/zookeeper", "/kept", "/later");
            assertThat(old.log()).contains("Cutting history back");
            assertThat(old.log().contains("Taking the leader's snapshot")).isEqualTo(inASnapshot);
        }
    }

    @Test
    void followerHasHistoryOnDiskBeforeTheEpochAndBothBeforeItIsCounted(@TempDir Path home) throws Exception {
        var builder = Checks.patientEnsemble("classic").config("preAllocSize", "64");
        try (var machines = new Machines(builder, home, PowerCuts.bestAvailable())) {
            Ensemble ensemble = machines.ensemble();
            List<Server> founders = List.of(ensemble.server(1), ensemble.server(2));
            Server late = ensemble.server(3);
            founders.forEach(Server::start);
            try (var client = Client.connect(ensemble.awaitLeader())) {
                client.add("/committed");
            }
            ensemble.kill(founders);
            late.start();
            Checks.awaitLog(late, "New election");
            machines.setSyncDelayMillis(late, 600);
            Path epoch = Checks.files(late).resolve("currentEpoch");

            founders.get(0).start();
            Checks.soon().until(() -> !Files.readString(epoch).equals("0"));
            assertThat(logsOf(late)).contains("/committed");
            Checks.awaitLog(founders.get(0), "Serving as leader");
            machines.cutPower(List.of(late));

            assertThat(logsOf(late)).contains("/committed");
            assertThat(epoch).hasSameTextualContentAs(Checks.files(founders.get(0)).resolve("currentEpoch"));
            assertThat(epoch.resolveSibling("acceptedEpoch")).hasSameTextualContentAs(epoch);
        }
    }

    private static String logsOf(Server server) throws IOException {
        var text = new StringBuilder();
        for (Path log : Checks.files(server, "log.")) {
            text.append(Files.readString(log, StandardCharsets.ISO_8859_1).replace("\0", ""));
        }
        return text.toString();
    }
}
