package orca.cad.sim;

import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import orca.cad.Mode;

/** One run whose cluster, settings, clients, faults and latencies all follow from a seed. */
final class Schedule {
    private static final int LEASES_OF_FAULTS = 20;

    private final SplittableRandom random;
    private final ClusterBuilder spec;
    private final int leaseMs;

    Schedule(long seed) {
        random = new SplittableRandom(seed);
        leaseMs = pick(100, 200, 400);
        Mode mode = pick(Mode.ORCA, Mode.ORCA, Mode.ORCA, Mode.ORCA, Mode.LINEARIZABLE, Mode.STRONG, Mode.CLASSIC,
                Mode.WEAK);
        spec = SimulatedCluster.builder(pick(1, 2, 3, 3, 3, 3, 4, 5, 5, 5), mode)
                .jitter(random.nextLong())
                .observers(pick(0, 0, 1))
                .silence(Duration.ofMillis((long) leaseMs * pick(2, 3, 5)))
                .set("orca.leaseMs", leaseMs)
                .set("orca.flushMs", pick(0, 10, 10, 100, 1000))
                .set("orca.replication", pick("async", "async", "sync"))
                .set("orca.activeSet", pick("all", "all", "all", "1", "2"))
                .set("orca.durablePaths", pick("none", "none", Workload.PATHS.get(0)));
        if (random.nextInt(8) == 0) {
            spec.weights(IntStream.range(0, spec.voters).map(i -> random.nextInt(i == 0 ? 1 : 0, 4)).toArray());
        }
        // One server that disagrees makes the mode and the lease length change from epoch to epoch.
        if (mode != Mode.WEAK && random.nextInt(4) == 0) {
            int odd = 1 + random.nextInt(spec.voters);
            spec.set(odd, "orca.mode", pick(Mode.CLASSIC, Mode.STRONG, Mode.ORCA).key());
            spec.set(odd, "orca.leaseMs", leaseMs * pick(1, 2));
        }
    }

    Schedule with(Defect defect) {
        spec.defect(defect);
        return this;
    }

    Schedule monitoredBy(Function<SimulatedCluster, Monitor> monitor) {
        spec.monitors.add(monitor);
        return this;
    }

    Schedule tracedTo(Consumer<String> lines) {
        return monitoredBy(cluster -> new Trace(cluster, lines));
    }

    /** Runs clients under faults, then ends the faults. Throws at the first broken invariant. */
    void run() {
        SimulatedCluster cluster = new SimulatedCluster(spec);
        cluster.servers().forEach(server -> cluster.world.monitors.noted(server + " has " + server.configured()));
        List<Workload> clients = Stream.generate(() -> new Workload(cluster)).limit(random.nextInt(2, 7)).toList();
        Nemesis nemesis = new Nemesis(cluster, Duration.ofMillis(leaseMs).toNanos());
        cluster.runFor(Duration.ofMillis(leaseMs).multipliedBy(LEASES_OF_FAULTS));
        nemesis.stop();
        cluster.runFor(cluster.silenceTime());
        clients.forEach(Workload::stop);
        cluster.checkAtRest();
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
