package orca.cad;

import org.jspecify.annotations.Nullable;

/** The latest moment, on a learner's own clock, by which it is known to have applied every acknowledged write. */
final class Freshness {
    private long asOfNanos = Long.MIN_VALUE;
    /** Kept until its index is applied, so that a steady stream of writes cannot put that off for ever. */
    private ToLearner.@Nullable Stamp pending;

    void accept(ToLearner.Stamp stamp, long appliedIndex) {
        settle(appliedIndex);
        if (pending == null) {
            pending = stamp;
        }
    }

    long asOfNanos(long appliedIndex) {
        settle(appliedIndex);
        return asOfNanos;
    }

    private void settle(long appliedIndex) {
        if (pending != null && pending.acknowledgedIndex() <= appliedIndex) {
            asOfNanos = pending.askedAtNanos();
            pending = null;
        }
    }
}
