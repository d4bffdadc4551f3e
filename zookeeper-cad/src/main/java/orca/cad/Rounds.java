package orca.cad;

/**
 * Decides when the leader sends its new entries to everyone. Demands share rounds: the next starts when the one
 * in flight ends, or when its oldest entry has waited the flush interval.
 */
final class Rounds {
    private final long flushNanos;
    private long flushTarget;
    private long copyTarget;
    private long dueAtNanos = Timing.NEVER;

    Rounds(long flushNanos, long startIndex) {
        this.flushNanos = flushNanos;
        flushTarget = startIndex;
        copyTarget = startIndex;
    }

    void appended(long nowNanos) {
        dueAtNanos = Math.min(dueAtNanos, nowNanos + flushNanos);
    }

    /** Starts the round that is due, and returns the level it aims at; {@code MEMORY} if there is none. */
    Level start(Replica leader, long nowNanos) {
        if (nowNanos >= dueAtNanos || (leader.wantDurable > flushTarget && leader.durableIndex >= flushTarget)) {
            flushTarget = leader.lastIndex;
            copyTarget = leader.lastIndex;
            dueAtNanos = Timing.NEVER;
            return Level.DURABLE;
        }
        if (leader.wantReplicated > copyTarget && leader.replicatedIndex >= copyTarget) {
            copyTarget = leader.lastIndex;
            return Level.REPLICATED;
        }
        return Level.MEMORY;
    }

    long flushTarget() {
        return flushTarget;
    }

    long dueAtNanos() {
        return dueAtNanos;
    }
}
