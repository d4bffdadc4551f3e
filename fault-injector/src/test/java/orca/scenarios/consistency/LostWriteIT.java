package orca.scenarios.consistency;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A crash takes the writes that were only in the leader's memory. With a flush interval of a minute, those are all
 * that nobody has read.
 */
class LostWriteIT {
    private static final Duration LOSERS_TIMEOUT = Duration.ofSeconds(20);

    @ParameterizedTest
    @ValueSource(ints = {3, 1})
    void orcaExpiresTheSessionWhoseWriteWasLostAndNoOther(int voters) throws Exception {
        try (var ensemble = start("orca", voters);
                var loser = Session.open(ensemble.awaitLeader(), LOSERS_TIMEOUT);
                var neighbour = Session.open(loser.server)) {
            Server successor = loseAWrite(ensemble, loser, neighbour);

            assertThat(neighbour.reconnect(successor)).isEqualTo(KeeperState.SyncConnected);
            assertThat(loser.reconnect(successor)).isEqualTo(KeeperState.Expired);
            assertThat(neighbour.read("/read")).isEqualTo("new");
            assertThat(neighbour.read("/unread")).isEqualTo("old");
            assertThat(neighbour.exists("/lock", true)).as("the loser's lock, before its timeout").isNotNull();
            // A standalone server expires sessions as a leader does, so one wait for the timeout is enough.
            if (voters > 1) {
                assertThat(neighbour.awaitWatchEvent()).isEqualTo(EventType.NodeDeleted);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 1})
    void weakLosesEvenWhatWasReadAndLetsTheSessionCarryOn(int voters) throws Exception {
        try (var ensemble = start("weak", voters);
                var loser = Session.open(ensemble.awaitLeader());
                var neighbour = Session.open(loser.server)) {
            Server successor = loseAWrite(ensemble, loser, neighbour);

            assertThat(loser.reconnect(successor)).isEqualTo(KeeperState.SyncConnected);
            assertThat(loser.read("/read")).isEqualTo("old");
            assertThat(loser.read("/unread")).isEqualTo("old");
        }
    }

    private static Ensemble start(String mode, int voters) {
        return Scenarios.ensemble(mode, 1_000).voters(voters)
                .config("orca.flushMs", "60000").config("orca.durablePaths", "/flush").start();
    }

    /** Kills the leader after two early writes, of which the neighbour's was read, and returns the next leader. */
    private static Server loseAWrite(Ensemble ensemble, Session loser, Session neighbour) throws Exception {
        loser.add("/lock", CreateMode.EPHEMERAL);
        loser.add("/read");
        loser.add("/unread");
        // The one kind of write that makes all before it durable in weak too.
        loser.add("/flush");

        neighbour.write("/read", "new");
        assertThat(loser.read("/read")).isEqualTo("new");
        loser.write("/unread", "new");
        // This reply is made after the doomed write, and must not pass its zxid on to the neighbour.
        assertThat(neighbour.read("/read")).isEqualTo("new");

        loser.disconnect();
        neighbour.disconnect();
        loser.server.kill();
        if (ensemble.servers().size() == 1) {
            loser.server.start();
        }
        return ensemble.awaitLeader();
    }
}
