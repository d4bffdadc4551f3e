package orca.cad.sim;

import java.util.List;
import java.util.SplittableRandom;

/** One client that reads, writes, watches and changes servers at random, until it is stopped. */
final class Workload {
    static final List<String> PATHS = List.of("/a", "/b", "/c");

    private static final List<Call.Kind> MIX = List.of(Call.Kind.READ, Call.Kind.READ, Call.Kind.READ, Call.Kind.WATCH,
            Call.Kind.BLIND_WRITE, Call.Kind.BLIND_WRITE, Call.Kind.BLIND_WRITE, Call.Kind.CONDITIONAL_WRITE);
    private static final int MAX_IN_FLIGHT = 6;
    private static final int STEPS_PER_MOVE = 30;

    private final SimulatedCluster cluster;
    private final SplittableRandom random;
    private final Client client;
    private final long thinkNanos;
    private final long patienceNanos;
    private boolean stopped;

    Workload(SimulatedCluster cluster) {
        this.cluster = cluster;
        random = cluster.world.random;
        client = cluster.newClient();
        thinkNanos = random.nextLong(10_000_000, 120_000_000);
        patienceNanos = random.nextLong(50_000_000, 1_000_000_000);
        step();
    }

    void stop() {
        stopped = true;
    }

    private void step() {
        if (stopped) {
            return;
        }
        if (client.isStranded(patienceNanos) || random.nextInt(STEPS_PER_MOVE) == 0) {
            client.connect(pick(cluster.servers()));
        }
        if (client.callsInFlight() < MAX_IN_FLIGHT) {
            client.call(pick(MIX), pick(PATHS), "value");
        }
        // Bursts put several calls in flight, and reads hard on the heels of answers.
        cluster.world.scheduler.after(random.nextLong(random.nextBoolean() ? 1_000_000 : 2 * thinkNanos), this::step);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
