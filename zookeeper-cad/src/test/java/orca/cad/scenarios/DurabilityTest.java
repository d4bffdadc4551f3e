package orca.cad.scenarios;

import static orca.cad.sim.SimulatedCluster.MOMENT;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import orca.cad.Mode;
import orca.cad.ToLearner;
import orca.cad.sim.Client;
import orca.cad.sim.Server;
import orca.cad.sim.SimulatedCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The durable-index, and the output that waits for it. */
class DurabilityTest {

    @Test
    void readOfUndurableWriteWaitsForEveryMember() {
        var cluster = SimulatedCluster.of(5, Mode.ORCA);
        cluster.isolate(5);
        cluster.leader().write("/a", "2");

        var read = cluster.leader().read("/a");
        cluster.runFor(cluster.leaseTime());
        assertThat(read).isNotDone();

        cluster.runFor(cluster.removalTime());
        assertThat(read).isCompletedWithValue("2");
        var atCutOff = cluster.node(5).read("/a");
        cluster.runFor(cluster.leaseTime());
        assertThat(atCutOff).isNotDone();
    }

    @Test
    void readWaitsForAQuorumsDisksNotItsMemory() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        cluster.node(2).stallDisk();
        cluster.node(3).stallDisk();
        cluster.leader().write("/a", "1");

        var read = cluster.leader().read("/a");
        cluster.runFor(cluster.removalTime().multipliedBy(2));
        assertThat(read).isNotDone();

        cluster.node(3).repairDisk();
        cluster.runFor(MOMENT);
        assertThat(read).isCompletedWithValue("1");
    }

    @Test
    void acknowledgementStopsCountingOnceItsFollowerMayHaveBeenTruncated() {
        var cluster = SimulatedCluster.of(3, Mode.CLASSIC);
        cluster.isolate(3);
        cluster.leader().stallDisk();
        var write = cluster.leader().write("/a", "1");
        long index = cluster.leader().replica().lastIndex() + 1;
        cluster.runFor(MOMENT);
        assertThat(cluster.node(2).hasOnDisk(index)).isTrue();

        cluster.node(2).resetLinkTo(1);
        cluster.await(() -> !cluster.node(2).hasOnDisk(index));
        cluster.isolate(2);
        cluster.leader().repairDisk();
        cluster.runFor(MOMENT);
        assertThat(write).isNotDone();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void oneStalledDiskStallsNoReadAndCostsNoLease(int stalled) {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        cluster.node(stalled).stallDisk();

        for (Server server : cluster.servers()) {
            cluster.await(server.write("/a", server.toString()));
            var read = server.read("/a");
            cluster.runFor(MOMENT);
            assertThat(read).isCompletedWithValue(server.toString());
            cluster.runFor(cluster.silenceTime());
        }
        assertThat(cluster.servers()).allMatch(Server::mayRead);
    }

    @Test
    void readOfDurableDataWaitsForNothing() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        cluster.await(cluster.leader().connect().writeConditionally("/old", "1"));
        cluster.awaitService();
        cluster.isolate(1);
        cluster.leader().write("/new", "1");

        var held = cluster.leader().read("/new");
        var atLeader = cluster.leader().read("/old");
        var atFollower = cluster.node(2).read("/old");
        cluster.runFor(MOMENT);
        assertThat(held).isNotDone();
        assertThat(atLeader).isCompletedWithValue("1");
        assertThat(atFollower).isCompletedWithValue("1");
    }

    @Test
    void heldAnswerHoldsAllThatFollowsOnItsConnection() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        cluster.isolate(1);
        Client client = cluster.leader().connect();

        var before = client.write("/a", "1");
        var held = client.read("/a");
        var after = client.write("/b", "1");
        cluster.runFor(MOMENT);
        assertThat(before).isCompleted();
        assertThat(List.of(held, after)).noneMatch(CompletableFuture::isDone);

        cluster.heal();
        cluster.runFor(MOMENT);
        assertThat(after).isCompleted();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void heldAnswerStartsAFlushAtOnce(int server) {
        var cluster = SimulatedCluster.builder(3, Mode.ORCA).observers(1).set("orca.flushMs", 60_000).start();
        cluster.await(cluster.node(server).write("/a", "1"));

        var read = cluster.node(server).read("/a");
        assertThat(cluster.await(read::isDone)).isLessThan(MOMENT);
    }

    @Test
    void concurrentReadsShareOneFlushRound() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        var proposals = cluster.record(ToLearner.Proposal.class);
        Client writer = cluster.leader().connect();
        IntStream.range(0, 20).forEach(key -> writer.write("/" + key, "1"));

        var reads = IntStream.range(0, 20).mapToObj(key -> cluster.leader().read("/" + key)).toList();
        cluster.runFor(MOMENT);
        assertThat(reads).allSatisfy(read -> assertThat(read).isCompletedWithValue("1"));
        assertThat(proposals).as("one to each follower").hasSize(2);
    }

    @ParameterizedTest
    @EnumSource(names = {"ORCA", "WEAK"})
    void unreadWriteIsFlushedAfterTheFlushInterval(Mode mode) {
        var cluster = SimulatedCluster.builder(3, mode).set("orca.flushMs", 50).start();
        cluster.await(cluster.leader().write("/a", "1"));
        long index = cluster.leader().replica().lastIndex();

        assertThat(cluster.await(() -> cluster.servers().stream().allMatch(server -> server.hasOnDisk(index))))
                .isBetween(Duration.ofMillis(50), MOMENT.plusMillis(50));
    }

    @Test
    void idleFollowersLearnTheDurableIndexFromHeartbeats() {
        var cluster = SimulatedCluster.of(3, Mode.WEAK);
        cluster.await(cluster.leader().write("/a", "1"));

        cluster.runFor(cluster.leaseTime().dividedBy(2));
        assertThat(cluster.node(2).replica().durableIndex()).isEqualTo(cluster.leader().replica().lastIndex());
    }

    @Test
    void watchEventWaitsUntilItsWriteIsDurable() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        Client watcher = cluster.leader().connect();
        cluster.await(watcher.watch("/a"));
        cluster.isolate(1);

        cluster.await(cluster.leader().write("/a", "1"));
        cluster.runFor(MOMENT);
        assertThat(watcher.events()).isEmpty();

        cluster.heal();
        cluster.runFor(MOMENT);
        assertThat(watcher.events()).containsExactly("/a");
    }

    @Test
    void conditionalWritesAndDurablePathsAreNotAcknowledgedEarly() {
        var cluster = SimulatedCluster.builder(3, Mode.ORCA).set("orca.durablePaths", "/ledger/").start();
        cluster.isolate(1);

        var blind = cluster.leader().write("/a", "1");
        var conditional = cluster.leader().connect().writeConditionally("/b", "1");
        var underDurablePath = cluster.leader().write("/ledger/c", "1");
        cluster.runFor(MOMENT);
        assertThat(blind).isCompleted();
        assertThat(List.of(conditional, underDurablePath)).noneMatch(CompletableFuture::isDone);

        cluster.heal();
        cluster.runFor(MOMENT);
        assertThat(conditional).isCompleted();
        assertThat(underDurablePath).isCompleted();
    }

    @Test
    void heldAnswerIsDiscardedWithTheRole() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        cluster.isolate(1);
        cluster.leader().write("/a", "1");

        var read = cluster.leader().read("/a");
        cluster.await(read::isDone);
        assertThat(read).isCompletedExceptionally();
    }

    @Test
    void standaloneServerHoldsAReadUntilItsOwnFsync() {
        var cluster = SimulatedCluster.of(1, Mode.ORCA);
        cluster.leader().setDiskLatency(Duration.ofMillis(50));

        var write = cluster.leader().write("/a", "1");
        var read = cluster.leader().read("/a");
        assertThat(cluster.await(write::isDone)).isLessThan(MOMENT);
        assertThat(cluster.await(read::isDone)).isBetween(Duration.ofMillis(50), MOMENT.plusMillis(50));
    }
}
