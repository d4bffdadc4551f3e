package orca.cad.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import orca.cad.Mode;
import orca.cad.sim.Server;
import orca.cad.sim.SimulatedCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FreshnessTest {
    private static final Duration BOUND = Duration.ofMillis(200);

    @ParameterizedTest
    @EnumSource(names = {"STRONG", "ORCA", "LINEARIZABLE"})
    void followerIsFreshUntilItHasBeenCutOffForTheBound(Mode mode) {
        var cluster = SimulatedCluster.of(3, mode);
        Server follower = follower(cluster);
        assertThat(cluster.runUntil(() -> !isFresh(follower, BOUND), Duration.ofSeconds(1))).isFalse();

        cluster.isolate(follower.id());
        cluster.runFor(cluster.leaseTime().plus(BOUND));
        assertThat(isFresh(follower, BOUND)).isFalse();
        assertThat(isFresh(follower, Duration.ofSeconds(2))).isTrue();
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void onlyALeaderWithAuthorityOrALinearizableLeaseHolderIsNeverStale(Mode mode) {
        var cluster = SimulatedCluster.of(3, mode);

        assertThat(isFresh(cluster.leader(), Duration.ZERO)).isEqualTo(mode != Mode.CLASSIC && mode != Mode.WEAK);
        assertThat(isFresh(follower(cluster), Duration.ZERO)).isEqualTo(mode == Mode.LINEARIZABLE);
    }

    @Test
    void leaderGoesStaleWithoutItsQuorum() {
        var cluster = SimulatedCluster.of(3, Mode.STRONG);
        Server leader = cluster.leader();
        cluster.isolate(leader.id());
        cluster.runFor(cluster.leaseTime());

        assertThat(isFresh(leader, Duration.ZERO)).isFalse();
        assertThat(isFresh(leader, Duration.ofSeconds(1))).isTrue();
    }

    @Test
    void holdersAreThoseWhoHaveAcknowledged() {
        var cluster = SimulatedCluster.of(3, Mode.STRONG);
        Server cutOff = follower(cluster);
        cluster.isolate(cutOff.id());
        cluster.await(cluster.leader().write("/a", "1"));

        var leader = cluster.leader().replica();
        assertThat(leader.holders(leader.lastIndex())).hasSize(2).doesNotContain((long) cutOff.id());
    }

    private static Server follower(SimulatedCluster cluster) {
        return cluster.servers().stream().filter(server -> !server.leads()).findFirst().orElseThrow();
    }

    private static boolean isFresh(Server server, Duration bound) {
        return server.replica().isFresh(bound.toNanos(), server.nowNanos());
    }
}
