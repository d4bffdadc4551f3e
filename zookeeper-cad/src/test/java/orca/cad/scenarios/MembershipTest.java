package orca.cad.scenarios;

import static orca.cad.sim.SimulatedCluster.MOMENT;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import orca.cad.Mode;
import orca.cad.sim.SimulatedCluster;
import org.junit.jupiter.api.Test;

/** Observers, which count for nothing, and voters that count for more than others. */
class MembershipTest {

    @Test
    void observerHoldsNoLeaseAndReadsFreshDataThroughBarriers() {
        var cluster = SimulatedCluster.builder(3, Mode.ORCA).observers(1).start();
        cluster.delay(1, 4, Duration.ofMillis(50));
        cluster.leader().write("/a", "1");
        cluster.await(cluster.leader().read("/a"));

        assertThat(cluster.node(4).mayRead()).isFalse();
        assertThat(cluster.await(cluster.node(4).read("/a"))).isEqualTo("1");
    }

    @Test
    void cutOffObserverStallsNobodyButItsOwnClients() {
        var cluster = SimulatedCluster.builder(3, Mode.LINEARIZABLE).observers(1).start();
        cluster.isolate(4);

        var write = cluster.leader().write("/a", "1");
        var read = cluster.node(4).read("/a");
        cluster.runFor(MOMENT);
        assertThat(write).isCompleted();
        assertThat(read).isNotDone();
    }

    @Test
    void observersMakeNeitherAQuorumNorAuthority() {
        var cluster = SimulatedCluster.builder(3, Mode.ORCA).observers(2).set("orca.replication", "sync").start();
        cluster.isolate(2, 3);
        long durableIndex = cluster.leader().replica().durableIndex();

        var write = cluster.leader().write("/a", "1");
        cluster.runFor(cluster.removalTime().multipliedBy(2));
        assertThat(write).isNotDone();
        assertThat(cluster.leader().replica().durableIndex()).isEqualTo(durableIndex);
        assertThat(cluster.leader().mayRead()).isFalse();
    }

    @Test
    void heavyMinorityIsAQuorum() {
        var cluster = SimulatedCluster.builder(5, Mode.STRONG).weights(1, 4, 1, 1, 1).start();
        cluster.isolate(1, 2);
        cluster.runFor(cluster.removalTime());

        var write = cluster.leader().write("/a", "1");
        assertThat(cluster.await(write::isDone)).isLessThan(MOMENT);
        assertThat(write).isCompleted();
    }

    @Test
    void lightMajorityIsNoQuorum() {
        var cluster = SimulatedCluster.builder(5, Mode.STRONG).weights(1, 4, 1, 1, 1).start();
        cluster.isolate(2);

        var write = cluster.leader().write("/a", "1");
        cluster.runFor(cluster.removalTime());
        assertThat(write).isNotDone();
        assertThat(cluster.leader().mayRead()).isFalse();
    }
}
