package orca.scenarios.consistency;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Role;
import orca.faults.ensemble.Server;
import org.apache.zookeeper.CreateMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Once one client has read a value, a server that has fallen behind must not show another client the one before. */
class StaleReadIT {
    private static final int LEASE_MS = 1_000;
    private static final int ROUNDS = 3;

    @ParameterizedTest
    @ValueSource(strings = {"orca", "weak"})
    void learnerThatFellBehindAnswersWithAnOverwrittenValueOnlyInWeak(String mode) throws Exception {
        try (var ensemble = Scenarios.ensemble(mode, LEASE_MS).observers(1).start()) {
            Server follower = ensemble.followers().get(0);
            Server otherFollower = ensemble.followers().get(1);
            Server observer = ensemble.server(4);
            Map<String, Boolean> stale = new TreeMap<>();

            stale.put("follower, slow within its lease", staleWhenSlow(ensemble, follower, LEASE_MS / 3));
            stale.put("follower, too slow for a lease", staleWhenSlow(ensemble, follower, 2 * LEASE_MS));
            stale.put("observer, slow", staleWhenSlow(ensemble, observer, LEASE_MS / 3));
            stale.put("follower, cut off", staleWhenCutOff(ensemble, otherFollower, false));
            stale.put("observer, cut off", staleWhenCutOff(ensemble, observer, false));
            stale.put("follower, cut off and frozen", staleWhenCutOff(ensemble, follower, true));

            assertThat(stale).allSatisfy((what, isStale) -> assertThat(isStale).as(what).isEqualTo(isWeak(mode)));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"orca", "weak"})
    void deposedLeaderAndItsFollowerAnswerWithAnOverwrittenValueOnlyInWeak(String mode) throws Exception {
        // The lease outlasts a restart and an election, so only the new leader's wait keeps the epochs apart.
        try (var ensemble = Scenarios.ensemble(mode, 8 * LEASE_MS).voters(5).start()) {
            List<Server> side = List.of(ensemble.awaitLeader(), ensemble.followers().get(0));
            List<Server> rest = ensemble.servers().stream().filter(server -> !side.contains(server)).toList();
            try (var atLeader = Session.open(side.get(0)); var atFollower = Session.open(side.get(1))) {
                String path = settledNode(ensemble, atFollower);
                ensemble.links().partition(side);
                // The cut hides these deaths, so the old leader carries on while the rest elect another.
                ensemble.kill(rest);
                ensemble.startAll();
                try (var atSuccessor = Session.open(ensemble.awaitLeader(rest))) {
                    overwrite(atSuccessor, path, "new");
                }

                var reads = List.of(atLeader.startRead(path), atFollower.startRead(path));
                if (isWeak(mode)) {
                    assertThat(reads).extracting(Scenarios::result).containsOnly("old");
                } else {
                    Scenarios.throughoutAWhile(() -> assertThat(reads).noneMatch(CompletableFuture::isDone));
                }
                assertThat(side).extracting(Server::role).containsExactly(Role.LEADER, Role.FOLLOWER);
            }
        }
    }

    private static boolean staleWhenSlow(Ensemble ensemble, Server learner, int delayMs) throws Exception {
        Server leader = ensemble.awaitLeader();
        try (var writer = Session.open(leader); var reader = Session.open(learner)) {
            String path = settledNode(ensemble, reader);
            ensemble.links().delay(leader, learner, Duration.ofMillis(delayMs));
            for (int round = 0; round < ROUNDS; round++) {
                overwrite(writer, path, "round " + round);
                if (!Scenarios.result(reader.startRead(path)).equals("round " + round)) {
                    return true;
                }
            }
            return false;
        } finally {
            ensemble.links().heal();
        }
    }

    private static boolean staleWhenCutOff(Ensemble ensemble, Server learner, boolean frozen) throws Exception {
        try (var writer = Session.open(ensemble.awaitLeader()); var reader = Session.open(learner)) {
            String path = settledNode(ensemble, reader);
            ensemble.links().isolate(learner);
            if (frozen) {
                learner.pause();
            }
            overwrite(writer, path, "new");

            var read = reader.startRead(path);
            learner.resume();
            // A server that is going to answer from its own state has done so by now.
            read.copy().completeOnTimeout("", 2, TimeUnit.SECONDS).join();
            ensemble.links().heal();
            assertThat(Scenarios.result(read)).isIn("old", "new");
            return read.join().equals("old");
        }
    }

    /** A node with the value "old" on every server, at a moment when the reader's server holds its lease. */
    private static String settledNode(Ensemble ensemble, Session reader) throws Exception {
        String path = reader.add("/node-", CreateMode.PERSISTENT_SEQUENTIAL);
        long index = reader.exists(path, false).getCzxid();
        Scenarios.eventually().until(() -> ensemble.servers().stream()
                .allMatch(server -> Scenarios.durableIndex(server) >= index));
        Scenarios.awaitLease(reader.server);
        return path;
    }

    private static void overwrite(Session writer, String path, String value) throws Exception {
        writer.write(path, value);
        assertThat(writer.read(path)).isEqualTo(value);
    }

    private static boolean isWeak(String mode) {
        return mode.equals("weak");
    }
}
