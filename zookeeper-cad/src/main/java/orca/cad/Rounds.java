package orca.cad;

import java.util.concurrent.TimeUnit;

/**
 * Decides when the leader sends its new entries to everyone. Demands share rounds.
 *
 * <p>Where writes are acknowledged early, a round starts on demand once the one in flight has ended, or when its oldest
 * entry has waited the flush interval. Elsewhere every entry has a writer waiting, and rounds follow each other
 * unasked.
 */
final class Rounds {
    /** A round that outlasts the leader's own fsync by this much is waiting for the network, which can carry two. */
    private static final long OVERLAP_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final long flushNanos;
    private final boolean writersWait;
    private final Gathering gathering = new Gathering();
    private long flushTarget;
    private long copyTarget;
    /** The target of the last round that has ended. */
    private long endedTarget;
    private long startedAtNanos;
    /** From when a new round may overlap the one in flight; never while the leader's own disk is busy with that. */
    private long overlapFromNanos = Timing.NEVER;
    /** When the oldest entry that is in no round was appended. */
    private long oldestAtNanos = Timing.NEVER;
    private long dueAtNanos = Timing.NEVER;

    Rounds(Settings settings, long startIndex) {
        flushNanos = settings.flushNanos();
        writersWait = !settings.mode().acknowledgesEarly();
        flushTarget = startIndex;
        copyTarget = startIndex;
        endedTarget = startIndex;
    }

    void appended(long nowNanos) {
        oldestAtNanos = Math.min(oldestAtNanos, nowNanos);
    }

    /** Starts the round that is due, and returns the level it aims at; {@code MEMORY} if there is none. */
    Level start(Replica leader, long nowNanos) {
        long readyAtNanos = writersWait ? readyForWriters(leader, nowNanos) : readyInBackground(leader, nowNanos);
        dueAtNanos = oldestAtNanos == Timing.NEVER ? Timing.NEVER : readyAtNanos;
        if (nowNanos >= dueAtNanos) {
            flushTarget = leader.lastIndex;
            copyTarget = leader.lastIndex;
            startedAtNanos = nowNanos;
            overlapFromNanos = Timing.NEVER;
            oldestAtNanos = Timing.NEVER;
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

    private long readyInBackground(Replica leader, long nowNanos) {
        boolean demanded = leader.wantDurable > flushTarget && leader.durableIndex >= flushTarget;
        return demanded ? nowNanos : Math.min(oldestAtNanos, nowNanos) + flushNanos;
    }

    private long readyForWriters(Replica leader, long nowNanos) {
        if (leader.persistedIndex >= flushTarget) {
            overlapFromNanos = Math.min(overlapFromNanos, nowNanos + OVERLAP_NANOS);
        }
        boolean ended = leader.durableIndex >= flushTarget;
        if (ended && endedTarget < flushTarget) {
            gathering.roundEnded(flushTarget - endedTarget, leader.lastIndex,
                    Math.min(nowNanos, overlapFromNanos) - startedAtNanos, nowNanos);
            endedTarget = flushTarget;
        }
        long gatheredAtNanos = gathering.readyAtNanos(leader.lastIndex, nowNanos);
        return ended ? gatheredAtNanos : overlapFromNanos;
    }
}
