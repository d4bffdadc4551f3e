package orca.cad.scenarios;

import static orca.cad.sim.SimulatedCluster.MOMENT;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Stream;
import orca.cad.Mode;
import orca.cad.ToLeader;
import orca.cad.ToLearner;
import orca.cad.sim.Entry;
import orca.cad.sim.Server;
import orca.cad.sim.SimulatedCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Leases, the active set, and the barriers that stand in for a lease. */
class LeaseTest {

    @Test
    void leaseHoldersReadWithoutAskingTheLeader() {
        var cluster = SimulatedCluster.of(5, Mode.ORCA);
        var barriers = cluster.record(ToLeader.BarrierRequest.class);

        for (int i = 0; i < 20; i++) {
            cluster.servers().forEach(server -> cluster.await(server.read("/a")));
            cluster.runFor(Duration.ofMillis(70));
        }
        assertThat(barriers).isEmpty();
        assertThat(cluster.activeSetSize()).isEqualTo(5);
    }

    @Test
    void cutOffFollowerLosesItsLeaseBeforeItIsRemoved() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        cluster.isolate(3);

        assertThat(cluster.await(() -> !cluster.node(3).mayRead())).isLessThanOrEqualTo(cluster.leaseTime());
        assertThat(cluster.activeSetSize()).isEqualTo(3);
        assertThat(cluster.await(() -> cluster.activeSetSize() == 2)).isLessThan(cluster.leaseTime().dividedBy(3));
    }

    @Test
    void slowestClockLosesItsLeaseBeforeTheFastestRemovesIt() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        cluster.node(3).setClockRate(0.8);
        cluster.runFor(cluster.leaseTime());
        cluster.isolate(3);

        cluster.await(() -> cluster.activeSetSize() == 2);
        assertThat(cluster.node(3).mayRead()).isFalse();
    }

    @Test
    void lateGrantDoesNotReviveARemovedMember() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        var grants = cluster.record(ToLearner.Grant.class);
        cluster.await(() -> grants.size() == 2);
        cluster.node(3).pause();
        cluster.runFor(MOMENT);
        cluster.isolate(3);
        cluster.await(cluster.leader().connect().writeConditionally("/a", "1"));

        cluster.node(3).resume();
        var read = cluster.node(3).read("/a");
        cluster.runFor(MOMENT);
        assertThat(read).isNotDone();

        cluster.heal();
        assertThat(cluster.await(read)).isEqualTo("1");
    }

    @Test
    void closedSocketDoesNotRemoveAMember() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        cluster.node(3).crash();
        cluster.leader().write("/a", "1");

        var read = cluster.leader().read("/a");
        assertThat(cluster.await(read::isDone)).isBetween(cluster.leaseTime(), cluster.removalTime());
    }

    @Test
    void laggingFollowerLosesItsLeaseAndStopsHoldingOthersBack() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        cluster.delay(1, 3, Duration.ofMillis(300));
        cluster.runFor(cluster.removalTime().multipliedBy(2));
        assertThat(cluster.activeSetSize()).isEqualTo(2);

        cluster.leader().write("/a", "1");
        var atLeader = cluster.leader().read("/a");
        assertThat(cluster.await(atLeader::isDone)).isLessThan(MOMENT);
        assertThat(cluster.await(cluster.node(3).read("/a"))).isEqualTo("1");
    }

    @Test
    void followerThatLapsedBeforeIsTakenBackMoreSlowly() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);

        Duration first = timeToReturn(cluster);
        Duration second = timeToReturn(cluster);
        assertThat(first).isGreaterThanOrEqualTo(cluster.leaseTime());
        assertThat(second).isGreaterThanOrEqualTo(first.plus(cluster.leaseTime().dividedBy(2)));
    }

    @Test
    void lapsesAreForgivenInTime() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        timeToReturn(cluster);
        timeToReturn(cluster);
        cluster.runFor(Duration.ofMinutes(1));

        assertThat(timeToReturn(cluster)).isLessThan(cluster.leaseTime().multipliedBy(2));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void activeSetLimitsHowManyVotersHoldLeases(int limit) {
        var cluster = SimulatedCluster.builder(5, Mode.ORCA).set("orca.activeSet", limit).start();
        cluster.await(cluster.leader().connect().writeConditionally("/a", "1"));

        assertThat(cluster.servers()).filteredOn(Server::mayRead).hasSize(limit).contains(cluster.leader());
        assertThat(cluster.servers()).allMatch(server -> cluster.await(server.read("/a")).equals("1"));
    }

    @Test
    void seatOfARemovedMemberGoesToAnotherFollower() {
        var cluster = SimulatedCluster.builder(3, Mode.ORCA).set("orca.activeSet", 2).start();
        assertThat(cluster.node(3).mayRead()).isFalse();

        cluster.node(2).crash();
        assertThat(cluster.await(cluster.node(3)::mayRead)).isGreaterThan(cluster.leaseTime());
    }

    @Test
    void withLeaderOnlyReadsACutOffFollowerStallsNothing() {
        var cluster = SimulatedCluster.builder(3, Mode.ORCA).set("orca.activeSet", 1).start();
        cluster.isolate(3);
        cluster.leader().write("/a", "1");

        var read = cluster.leader().read("/a");
        assertThat(cluster.await(read::isDone)).isLessThan(MOMENT);
    }

    @Test
    void concurrentReadsShareABarrier() {
        var cluster = SimulatedCluster.of(3, Mode.STRONG);
        var barriers = cluster.record(ToLeader.BarrierRequest.class);

        var reads = Stream.generate(() -> cluster.node(2).read("/a")).limit(10).toList();
        cluster.runFor(MOMENT);
        assertThat(reads).allSatisfy(read -> assertThat(read).isCompleted());
        assertThat(barriers).hasSize(1);
    }

    @Test
    void readDoesNotShareABarrierThatWasSentBeforeItArrived() {
        var cluster = SimulatedCluster.of(3, Mode.STRONG);
        cluster.delay(1, 3, Duration.ofMillis(100));
        var early = cluster.node(3).read("/a");
        cluster.runFor(MOMENT);
        cluster.await(cluster.leader().write("/a", "1"));

        var late = cluster.node(3).read("/a");
        assertThat(cluster.await(early)).isEqualTo(Entry.ABSENT);
        assertThat(cluster.await(late)).isEqualTo("1");
    }

    private static Duration timeToReturn(SimulatedCluster cluster) {
        cluster.isolate(3);
        cluster.runFor(cluster.removalTime().multipliedBy(2));
        cluster.heal();
        return cluster.await(cluster.node(3)::mayRead);
    }
}
