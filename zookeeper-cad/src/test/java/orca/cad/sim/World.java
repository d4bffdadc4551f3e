package orca.cad.sim;

import java.util.EnumSet;
import java.util.Set;
import java.util.SplittableRandom;
import orca.cad.Quorums;
import orca.cad.Timing;

/** What every part of one simulation shares. All chance comes from its one generator. */
final class World {
    final Scheduler scheduler = new Scheduler();
    final Network network = new Network();
    final Monitors monitors = new Monitors();
    final SplittableRandom random;
    final Quorums quorums;
    final Timing timing;

    private final Set<Defect> defects;
    private final boolean jitter;

    World(ClusterBuilder spec) {
        random = new SplittableRandom(spec.seed);
        quorums = spec.quorums();
        timing = new Timing(spec.silence.toNanos() / 4, spec.silence.toNanos());
        defects = EnumSet.copyOf(spec.defects);
        jitter = spec.jitter;
    }

    boolean has(Defect defect) {
        return defects.contains(defect);
    }

    /** True at random, or always where latencies are fixed. */
    boolean perhaps() {
        return !jitter || random.nextBoolean();
    }

    /** How long something takes that takes this long on average. */
    long about(long nanos) {
        return jitter ? 1 + random.nextLong(2 * nanos) : nanos;
    }
}
