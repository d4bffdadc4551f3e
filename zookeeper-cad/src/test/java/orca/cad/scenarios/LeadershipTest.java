package orca.cad.scenarios;

import static orca.cad.sim.SimulatedCluster.MOMENT;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import orca.cad.Mode;
import orca.cad.Settings;
import orca.cad.ToLearner;
import orca.cad.sim.Entry;
import orca.cad.sim.Server;
import orca.cad.sim.SimulatedCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A leader's authority, its end, and the wait of the next one. */
class LeadershipTest {

    @ParameterizedTest
    @EnumSource(names = {"ORCA", "STRONG", "LINEARIZABLE"})
    void leaderWithoutAuthorityAnswersNoReadBarrierOrWrite(Mode mode) {
        var cluster = SimulatedCluster.of(5, mode);
        cluster.isolate(1, 2);
        cluster.runFor(cluster.leaseTime());
        var grants = cluster.record(ToLearner.Grant.class);

        var calls = List.of(cluster.node(1).read("/a"), cluster.node(2).read("/a"),
                cluster.node(1).write("/b", "1"), cluster.node(2).write("/b", "1"));
        cluster.runFor(cluster.leaseTime());
        assertThat(calls).noneMatch(CompletableFuture::isDone);
        assertThat(grants).isEmpty();

        cluster.heal();
        cluster.runFor(MOMENT);
        assertThat(calls).allSatisfy(call -> assertThat(call).isCompleted());
    }

    @Test
    void authorityCountsFromWhenTheHeartbeatWasSent() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        cluster.delay(2, 1, cluster.leaseTime());
        cluster.delay(3, 1, cluster.leaseTime());
        cluster.runFor(cluster.leaseTime());

        assertThat(cluster.runUntil(cluster.leader()::mayRead, cluster.silenceTime())).isFalse();
    }

    @Test
    void noGrantOutlastsTheLeadersAuthority() {
        var cluster = SimulatedCluster.of(5, Mode.ORCA);
        cluster.isolate(1, 2);

        cluster.await(() -> !cluster.node(1).mayRead());
        assertThat(cluster.node(2).mayRead()).isFalse();
    }

    @ParameterizedTest
    @EnumSource(names = {"ORCA", "STRONG", "LINEARIZABLE"})
    void deposedLeaderAndItsFollowerNeverAnswerWithAnOverwrittenValue(Mode mode) {
        var cluster = SimulatedCluster.of(5, mode);
        Server successor = depose(cluster);
        cluster.await(successor.write("/a", "1"));
        cluster.await(successor.read("/a"));

        var reads = List.of(cluster.node(1).read("/a"), cluster.node(2).read("/a"));
        assertThat(cluster.node(1).leads()).isTrue();
        cluster.await(() -> reads.stream().allMatch(CompletableFuture::isDone));
        assertThat(reads).allMatch(CompletableFuture::isCompletedExceptionally);
    }

    @Test
    void deposedLeaderAndItsFollowerDoAnswerWithAnOverwrittenValueInWeak() {
        var cluster = SimulatedCluster.of(5, Mode.WEAK);
        cluster.await(depose(cluster).write("/a", "1"));

        assertThat(cluster.await(cluster.node(1).read("/a"))).isEqualTo(Entry.ABSENT);
        assertThat(cluster.await(cluster.node(2).read("/a"))).isEqualTo(Entry.ABSENT);
    }

    @Test
    void newLeaderPublishesAndAnswersNothingUntilTheOldLeasesAreOver() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        Duration removalTime = cluster.removalTime();
        cluster.node(1).crash();
        cluster.await(() -> cluster.node(2).leads() && cluster.node(3).hasReplica());
        var grants = cluster.record(ToLearner.Grant.class);

        var calls = List.of(cluster.node(2).write("/a", "1"), cluster.node(2).read("/b"), cluster.node(3).read("/b"));
        cluster.runFor(removalTime.minus(MOMENT));
        assertThat(calls).noneMatch(CompletableFuture::isDone);
        assertThat(grants).isEmpty();
        assertThat(cluster.node(2).replica().durableIndex()).isZero();

        cluster.runFor(MOMENT.multipliedBy(2));
        assertThat(calls).allSatisfy(call -> assertThat(call).isCompleted());
    }

    @Test
    void newLeaderWaitsForTheOldEpochsLeaseWhateverItsOwnSettings() {
        var cluster = SimulatedCluster.builder(3, Mode.ORCA).set("orca.leaseMs", 2_000).start();
        cluster.servers().forEach(server -> server.configure(Settings.DEFAULTS));
        Duration crashedAt = cluster.now();
        cluster.node(1).crash();

        assertThat(cluster.awaitLeaderAfter(1).effective().mode()).isEqualTo(Mode.CLASSIC);
        assertThat(cluster.now().minus(crashedAt)).isGreaterThan(Duration.ofMillis(2_500));
    }

    @Test
    void ensembleThatOnlyRanClassicHasNoRecordAndNoWait() {
        var cluster = SimulatedCluster.of(3, Mode.CLASSIC);
        Duration crashedAt = cluster.now();
        cluster.node(1).crash();

        assertThat(cluster.awaitLeaderAfter(1).applied()).isEmpty();
        assertThat(cluster.now().minus(crashedAt)).isLessThan(Duration.ofMillis(50));
    }

    @Test
    void nothingIsGrantedOrAcknowledgedUntilTheEpochRecordIsDurable() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        cluster.node(1).crash();
        cluster.await(cluster.node(2)::leads);
        cluster.node(3).stallDisk();
        var grants = cluster.record(ToLearner.Grant.class);

        var write = cluster.node(2).write("/a", "1");
        cluster.runFor(cluster.removalTime().multipliedBy(3));
        assertThat(cluster.node(2).epochRecord().epoch()).isEqualTo(2);
        assertThat(write).isNotDone();
        assertThat(grants).isEmpty();

        cluster.node(3).repairDisk();
        cluster.runFor(MOMENT);
        assertThat(write).isCompleted();
    }

    @Test
    void pingsStopOnceTheLeaderIsLostButSurviveAHiccup() {
        var cluster = SimulatedCluster.of(5, Mode.ORCA);
        cluster.isolate(1, 2);
        cluster.isolate(3);

        cluster.runFor(cluster.leaseTime());
        assertThat(cluster.servers()).allMatch(Server::answersPings);
        cluster.runFor(cluster.removalTime().plus(MOMENT));
        assertThat(cluster.servers()).allMatch(Server::hasReplica).noneMatch(Server::answersPings);
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void silenceEndsTheRolesOnBothSides(Mode mode) {
        var cluster = SimulatedCluster.of(3, mode);
        cluster.isolate(1);

        cluster.runFor(cluster.silenceTime().minus(cluster.leaseTime()));
        assertThat(cluster.servers()).allMatch(server -> server.lastStepDown().isEmpty());
        cluster.runFor(cluster.leaseTime().multipliedBy(2));
        assertThat(cluster.node(1).lastStepDown()).isEqualTo("no quorum answers");
        assertThat(cluster.node(2).lastStepDown()).isEqualTo("the leader has been silent for too long");
    }

    @Test
    void leaderDropsALearnerThatItCannotHear() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        cluster.cut(3, 1);

        cluster.runFor(cluster.silenceTime().plus(cluster.leaseTime()));
        assertThat(cluster.node(3).lastStepDown()).isEqualTo("its link closed");
        assertThat(cluster.node(1).leads()).isTrue();
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void leaderStepsDownWhenItsDurableIndexIsStuckButNotWhenIdle(Mode mode) {
        var cluster = SimulatedCluster.of(3, mode);
        cluster.servers().forEach(Server::stallDisk);
        cluster.runFor(cluster.silenceTime().multipliedBy(3));
        assertThat(cluster.node(1).leads()).isTrue();

        cluster.node(1).write("/a", "1");
        assertThat(cluster.await(() -> !cluster.node(1).leads()))
                .isBetween(cluster.silenceTime().minusMillis(100), cluster.silenceTime().plusSeconds(1));
        assertThat(cluster.node(1).lastStepDown()).isEqualTo("writes are not becoming durable");
    }

    @Test
    void deadMemberWithALongLeaseDoesNotUnseatTheLeader() {
        var cluster = SimulatedCluster.builder(3, Mode.LINEARIZABLE).set("orca.leaseMs", 20_000).start();
        cluster.node(3).cutPower();

        assertThat(cluster.await(cluster.leader().write("/a", "1"))).isEqualTo("1");
    }

    /** Servers 3 to 5 elect a leader at once, while 1 and 2 have yet to notice. */
    private static Server depose(SimulatedCluster cluster) {
        cluster.isolate(1, 2);
        IntStream.of(3, 4, 5).forEach(id -> cluster.node(id).resetLinkTo(1));
        return cluster.awaitLeaderAfter(1);
    }
}
