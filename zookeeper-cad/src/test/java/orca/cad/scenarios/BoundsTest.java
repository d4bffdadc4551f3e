package orca.cad.scenarios;

import static orca.cad.sim.SimulatedCluster.MOMENT;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import orca.cad.Mode;
import orca.cad.sim.Client;
import orca.cad.sim.Server;
import orca.cad.sim.SimulatedCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes that are not yet durable are bounded, and only writers feel it. */
class BoundsTest {
    private static final String MEGABYTE = "x".repeat(1 << 20);

    @ParameterizedTest
    @CsvSource({"1, 20001, 20000", "1048576, 20, 16"})
    void writersWaitAtTheBound(int bytes, int offered, int taken) {
        var cluster = SimulatedCluster.of(3, Mode.WEAK);
        cluster.servers().forEach(Server::stallDisk);

        var writes = write(cluster, offered, "x".repeat(bytes));
        cluster.runFor(cluster.leaseTime());
        assertThat(writes.stream().filter(CompletableFuture::isDone).count()).isEqualTo(taken);
    }

    @Test
    void leasesBarriersAndPingsCarryOnAtTheBound() {
        var cluster = SimulatedCluster.builder(3, Mode.ORCA).observers(1).start();
        cluster.servers().forEach(Server::stallDisk);
        var writes = write(cluster, 20, MEGABYTE);
        cluster.runFor(cluster.removalTime().multipliedBy(2));

        var reads = cluster.servers().stream().map(server -> server.read("/other")).toList();
        cluster.runFor(MOMENT);
        assertThat(writes.get(19)).isNotDone();
        assertThat(reads).allSatisfy(read -> assertThat(read).isCompleted());
        assertThat(cluster.servers()).allMatch(Server::answersPings);
        assertThat(cluster.activeSetSize()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void writersResumeAsSoonAsThereIsRoom(int voters) {
        var cluster = SimulatedCluster.builder(voters, Mode.ORCA).set("orca.flushMs", 60_000).start();

        var last = write(cluster, 50, MEGABYTE).get(49);
        assertThat(cluster.await(last::isDone)).isLessThan(MOMENT.multipliedBy(2));
    }

    @Test
    void leaderWhoseOwnDiskFallsAWholeWindowBehindMakesWay() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        cluster.node(1).stallDisk();
        write(cluster, 20, MEGABYTE);

        assertThat(cluster.awaitLeaderAfter(1).id()).isEqualTo(2);
        assertThat(cluster.node(1).lastStepDown()).isEqualTo("writes are not becoming durable");
    }

    private static List<CompletableFuture<String>> write(SimulatedCluster cluster, int count, String value) {
        Client client = cluster.leader().connect();
        return Stream.generate(() -> client.write("/a", value)).limit(count).toList();
    }
}
