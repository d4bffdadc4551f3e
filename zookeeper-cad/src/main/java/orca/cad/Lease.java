package orca.cad;

import org.jspecify.annotations.Nullable;

/** A follower's right to answer reads from its own state. */
final class Lease {
    private long expiresAtNanos = Long.MIN_VALUE;
    /** The newest grant, until its durable-index is applied. Meanwhile the one before it stays in force. */
    private ToLearner.@Nullable Grant pending;

    void accept(ToLearner.Grant grant) {
        pending = grant;
    }

    long expiresAtNanos(long appliedIndex) {
        if (pending != null && pending.durableIndex() <= appliedIndex) {
            expiresAtNanos = Math.max(expiresAtNanos, pending.askedAtNanos() + pending.lengthNanos());
            pending = null;
        }
        return expiresAtNanos;
    }
}
