package orca.cad.scenarios;

import static orca.cad.sim.SimulatedCluster.MOMENT;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import orca.cad.Mode;
import orca.cad.Settings;
import orca.cad.ToLeader;
import orca.cad.sim.Entry;
import orca.cad.sim.Server;
import orca.cad.sim.SimulatedCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What each mode waits for before it acknowledges a write or answers a read. */
class ModesTest {

    @ParameterizedTest
    @EnumSource(Mode.class)
    void writeAtAnyServerIsSoonReadAtEveryServer(Mode mode) {
        var cluster = SimulatedCluster.builder(3, mode).observers(1).start();
        for (Server writer : cluster.servers()) {
            cluster.await(writer.write("/a", writer.toString()));
            cluster.runFor(MOMENT.multipliedBy(2));

            for (Server reader : cluster.servers()) {
                assertThat(cluster.await(reader.read("/a"))).isEqualTo(writer.toString());
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"CLASSIC, false", "STRONG, false", "LINEARIZABLE, false", "ORCA, true", "WEAK, true"})
    void onlyWeakAndOrcaAcknowledgeWithoutADisk(Mode mode, boolean early) {
        var cluster = SimulatedCluster.of(3, mode);
        cluster.servers().forEach(Server::stallDisk);

        var atLeader = cluster.leader().write("/a", "1");
        var atFollower = cluster.node(2).write("/b", "1");
        cluster.runFor(cluster.removalTime());
        assertThat(List.of(atLeader, atFollower)).allMatch(write -> write.isDone() == early);

        cluster.servers().forEach(Server::repairDisk);
        cluster.runFor(MOMENT);
        assertThat(List.of(atLeader, atFollower)).allSatisfy(write -> assertThat(write).isCompletedWithValue("1"));
    }

    @ParameterizedTest
    @EnumSource(names = {"ORCA", "WEAK"})
    void asyncReplicationNeedsOnlyTheLeadersMemory(Mode mode) {
        var cluster = SimulatedCluster.of(3, mode);
        cluster.isolate(1);

        var write = cluster.leader().write("/a", "1");
        cluster.runFor(MOMENT);
        assertThat(write).isCompletedWithValue("1");
    }

    @ParameterizedTest
    @EnumSource(names = {"ORCA", "WEAK"})
    void syncReplicationNeedsAQuorumsMemoryButNoDisk(Mode mode) {
        var cluster = SimulatedCluster.builder(5, mode).set("orca.replication", "sync").start();
        cluster.servers().forEach(Server::stallDisk);
        cluster.isolate(1, 2);

        var atLeader = cluster.leader().write("/a", "1");
        var atFollower = cluster.node(2).write("/b", "1");
        cluster.runFor(MOMENT.multipliedBy(5));
        assertThat(atLeader).isNotDone();
        assertThat(atFollower).isNotDone();

        cluster.heal();
        cluster.runFor(MOMENT);
        assertThat(atLeader).isCompletedWithValue("1");
        assertThat(atFollower).isCompletedWithValue("1");
    }

    @ParameterizedTest
    @EnumSource(names = {"CLASSIC", "STRONG"})
    void uncommittedWriteIsNotAppliedAnywhere(Mode mode) {
        var cluster = SimulatedCluster.of(3, mode);
        cluster.servers().forEach(Server::stallDisk);
        cluster.leader().write("/a", "1");
        cluster.runFor(MOMENT);

        assertThat(cluster.servers()).allSatisfy(server ->
                assertThat(server.replica().appliedIndex()).isLessThan(server.replica().lastIndex()));
        assertThat(cluster.await(cluster.leader().read("/a"))).isEqualTo(Entry.ABSENT);
    }

    @ParameterizedTest
    @EnumSource(names = {"CLASSIC", "WEAK"})
    void cutOffFollowerAnswersWithAnOverwrittenValueWhereReadsAreNotOrdered(Mode mode) {
        var cluster = SimulatedCluster.of(3, mode);
        cluster.isolate(3);
        cluster.await(cluster.leader().write("/a", "1"));

        assertThat(cluster.await(cluster.leader().read("/a"))).isEqualTo("1");
        assertThat(cluster.await(cluster.node(3).read("/a"))).isEqualTo(Entry.ABSENT);
    }

    @Test
    void strongFollowerAsksTheLeaderForEveryRead() {
        var cluster = SimulatedCluster.of(3, Mode.STRONG);
        var barriers = cluster.record(ToLeader.BarrierRequest.class);

        cluster.await(cluster.node(2).read("/a"));
        cluster.await(cluster.node(2).read("/a"));
        cluster.await(cluster.leader().read("/a"));
        assertThat(barriers).hasSize(2);
    }

    @Test
    void linearizableWriteWaitsForEveryMemberSoThatReadsStayLocal() {
        var cluster = SimulatedCluster.of(3, Mode.LINEARIZABLE);
        var barriers = cluster.record(ToLeader.BarrierRequest.class);
        cluster.delay(1, 3, Duration.ofMillis(50));

        var write = cluster.leader().write("/a", "1");
        assertThat(cluster.await(write::isDone)).isGreaterThan(Duration.ofMillis(50));
        assertThat(cluster.await(cluster.node(3).read("/a"))).isEqualTo("1");
        assertThat(barriers).isEmpty();
    }

    @Test
    void weakLosesAWriteThatWasRead() {
        var cluster = SimulatedCluster.of(3, Mode.WEAK);
        cluster.await(cluster.leader().write("/a", "1"));
        assertThat(cluster.await(cluster.leader().read("/a"))).isEqualTo("1");

        cluster.leader().cutPower();
        assertThat(cluster.await(cluster.awaitLeaderAfter(1).read("/a"))).isEqualTo(Entry.ABSENT);
    }

    @Test
    void orcaLosesOnlyTheWriteThatNobodyRead() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        cluster.await(cluster.leader().write("/read", "1"));
        cluster.await(cluster.leader().read("/read"));
        cluster.await(cluster.leader().write("/unread", "1"));

        cluster.servers().forEach(Server::cutPower);
        cluster.servers().forEach(Server::start);
        cluster.awaitService();
        assertThat(cluster.await(cluster.leader().read("/read"))).isEqualTo("1");
        assertThat(cluster.await(cluster.leader().read("/unread"))).isEqualTo(Entry.ABSENT);
    }

    @Test
    void serversThatDisagreeRunLinearizable() {
        var cluster = SimulatedCluster.builder(3, Mode.WEAK).set(2, "orca.mode", "classic").start();

        assertThat(cluster.servers()).allMatch(server -> server.effective().mode() == Mode.LINEARIZABLE);
    }

    @Test
    void laterJoinerTakesTheEpochsModeButAcknowledgesNothingEarly() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        cluster.node(3).crash();
        cluster.node(3).configure(Settings.DEFAULTS);
        cluster.node(3).start();
        cluster.awaitService();
        cluster.servers().forEach(Server::stallDisk);

        var atJoiner = cluster.node(3).write("/a", "1");
        var atFounder = cluster.node(2).write("/b", "1");
        cluster.runFor(cluster.leaseTime());
        assertThat(cluster.node(3).effective().mode()).isEqualTo(Mode.ORCA);
        assertThat(atJoiner).isNotDone();
        assertThat(atFounder).isCompleted();
    }
}
