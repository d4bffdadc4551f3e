package orca.cad.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import orca.cad.Mode;
import orca.cad.sim.Client;
import orca.cad.sim.SimulatedCluster;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How long a write that must be durable waits for its round. */
class RoundsTest {
    private static final Duration FSYNC = Duration.ofMillis(20);

    private final List<Duration> latencies = new ArrayList<>();
    private SimulatedCluster cluster;

    @ParameterizedTest
    @EnumSource(names = {"CLASSIC", "STRONG", "LINEARIZABLE"})
    void writersThatWaitForEachAnswerComeToShareOneFsync(Mode mode) {
        startWithSlowDisks(mode);
        for (int i = 0; i < 10; i++) {
            keepWriting(cluster.node(1 + i % 3).connect());
            cluster.runFor(Duration.ofMillis(3));
        }
        cluster.runFor(Duration.ofSeconds(1));
        latencies.clear();

        cluster.runFor(Duration.ofSeconds(1));

        assertThat(latencies).hasSizeGreaterThan(400).allMatch(latency -> isBelow(latency, FSYNC, 1.25));
    }

    @ParameterizedTest
    @EnumSource(names = {"CLASSIC", "LINEARIZABLE"})
    void writesThatArriveByChanceSeldomWaitForMoreThanTheFsyncInFlight(Mode mode) {
        startWithSlowDisks(mode);
        Client client = cluster.leader().connect();
        Random random = new Random(1);
        for (int i = 0; i < 2_000; i++) {
            write(client, () -> { });
            cluster.runFor(Duration.ofNanos((long) (random.nextExponential() * FSYNC.toNanos() / 3)));
        }
        cluster.runFor(FSYNC.multipliedBy(3));

        assertThat(latencies).hasSize(2_000).filteredOn(latency -> !isBelow(latency, FSYNC, 2.15))
                .as("held back in vain").hasSizeLessThan(40);
    }

    @ParameterizedTest
    @EnumSource(names = {"CLASSIC", "LINEARIZABLE"})
    void roundsOverlapOnASlowNetwork(Mode mode) {
        Duration roundTrip = Duration.ofMillis(40);
        cluster = SimulatedCluster.of(3, mode);
        cluster.servers().stream().filter(server -> !server.leads())
                .forEach(follower -> cluster.delay(cluster.leader().id(), follower.id(), roundTrip));
        Client client = cluster.leader().connect();
        for (int i = 0; i < 100; i++) {
            write(client, () -> { });
            cluster.runFor(Duration.ofMillis(3));
        }
        cluster.runFor(roundTrip.multipliedBy(2));

        assertThat(latencies).hasSize(100).allMatch(latency -> isBelow(latency, roundTrip, 1.1));
    }

    @ParameterizedTest
    @EnumSource(names = {"CLASSIC", "LINEARIZABLE"})
    void quickRoundsSpareAMinorityWhichHasEverythingOnDiskWithinTheFlushInterval(Mode mode) {
        cluster = SimulatedCluster.of(5, mode);
        cluster.servers().forEach(server -> server.setDiskLatency(Duration.ofNanos(100_000)));
        Client client = cluster.leader().connect();
        Set<Long> holderCounts = new HashSet<>();
        for (int i = 0; i < 20; i++) {
            cluster.await(client.write("/a", "1"));
            holderCounts.add(holdersOfTheLastWrite());
        }
        assertThat(holderCounts).contains(3L).allMatch(count -> count >= 3);

        cluster.runFor(Duration.ofMillis(11));

        assertThat(holdersOfTheLastWrite()).isEqualTo(5);
    }

    @ParameterizedTest
    @EnumSource(names = {"CLASSIC", "STRONG"})
    void sparedFollowersApplyAWriteAsSoonAsTheOthers(Mode mode) {
        cluster = SimulatedCluster.of(5, mode);
        cluster.servers().forEach(server -> server.setDiskLatency(Duration.ofNanos(100_000)));
        Client client = cluster.leader().connect();
        for (int i = 0; i < 20; i++) {
            cluster.await(client.write("/a", "1"));
            cluster.runFor(Duration.ofMillis(1));

            assertThat(cluster.servers()).extracting(server -> server.replica().appliedIndex())
                    .containsOnly(cluster.leader().replica().lastIndex());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void stalledDiskInTheQuickQuorumDelaysAWriteOnlyBriefly(int stalled) {
        cluster = SimulatedCluster.of(5, Mode.CLASSIC);
        cluster.servers().forEach(server -> server.setDiskLatency(Duration.ofNanos(100_000)));
        keepWriting(cluster.leader().connect());
        cluster.runFor(Duration.ofMillis(102));
        latencies.clear();

        cluster.node(stalled).stallDisk();
        cluster.runFor(Duration.ofMillis(100));

        assertThat(latencies).hasSizeGreaterThan(50).allMatch(latency -> isBelow(latency, Duration.ofMillis(4), 1));
    }

    private long holdersOfTheLastWrite() {
        long index = cluster.leader().replica().lastIndex();
        return cluster.servers().stream().filter(server -> server.hasOnDisk(index)).count();
    }

    private void startWithSlowDisks(Mode mode) {
        cluster = SimulatedCluster.of(3, mode);
        cluster.servers().forEach(server -> server.setDiskLatency(FSYNC));
    }

    private void keepWriting(Client client) {
        write(client, () -> keepWriting(client));
    }

    private void write(Client client, Runnable then) {
        Duration start = cluster.now();
        client.write("/a", "1").thenRun(() -> latencies.add(cluster.now().minus(start))).thenRun(then);
    }

    private static boolean isBelow(Duration latency, Duration unit, double times) {
        return latency.toNanos() < times * unit.toNanos();
    }
}
