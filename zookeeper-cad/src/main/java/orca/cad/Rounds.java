package orca.cad;

import java.util.concurrent.TimeUnit;

/**
 * Decides when the leader sends its new entries to everyone, and who has to fsync them at once. Demands share rounds.
 *
 * <p>Where writes are acknowledged early, a round starts on demand once the one in flight has ended, or when its oldest
 * entry has waited the flush interval. Elsewhere every entry has a writer waiting, and rounds follow each other
 * unasked.
 *
 * <p>Small rounds in quick succession ask only the {@link QuickQuorum} to fsync. The others are asked within the flush
 * interval, or as soon as such a round is late.
 */
final class Rounds {
    /** Up to this size, a round costs about the same whatever it carries. */
    static final int SMALL_ENTRIES = 128;
    /** A round that outlasts the leader's own fsync by this much is waiting for the network, which can carry two. */
    private static final long OVERLAP_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long MAX_SPARE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);

    private final long flushNanos;
    private final long spareNanos;
    private final boolean writersWait;
    private final Gathering gathering = new Gathering();
    private final QuickQuorum quick;
    private long flushTarget;
    private long copyTarget;
    /** The target of the last round that has ended. */
    private long endedTarget;
    private long startedAtNanos;
    private long lastDurationNanos;
    /** When a round last asked everyone, and whether a later one has not. */
    private long everyoneAtNanos;
    private boolean sparing;
    /** From when a new round may overlap the one in flight; never while the leader's own disk is busy with that. */
    private long overlapFromNanos = Timing.NEVER;
    /** When the oldest entry that is in no round was appended. */
    private long oldestAtNanos = Timing.NEVER;
    private long dueAtNanos = Timing.NEVER;

    Rounds(Settings settings, Quorums quorums, long startIndex) {
        flushNanos = settings.flushNanos();
        spareNanos = Math.min(flushNanos, MAX_SPARE_NANOS);
        writersWait = !settings.mode().acknowledgesEarly();
        quick = new QuickQuorum(quorums);
        flushTarget = startIndex;
        copyTarget = startIndex;
        endedTarget = startIndex;
    }

    void appended(long nowNanos) {
        oldestAtNanos = Math.min(oldestAtNanos, nowNanos);
    }

    void persisted(long id, long index) {
        quick.persisted(id, index);
    }

    /** Starts the round that is due, and returns the level it aims at; {@code MEMORY} if there is none. */
    Level start(Replica leader, long nowNanos) {
        observe(leader, nowNanos);
        dueAtNanos = Math.min(entriesDueAtNanos(leader, nowNanos), sparedDueAtNanos());
        if (nowNanos >= dueAtNanos) {
            begin(leader.lastIndex, nowNanos);
            return Level.DURABLE;
        }
        if (leader.wantReplicated > copyTarget && leader.replicatedIndex >= copyTarget) {
            copyTarget = leader.lastIndex;
            return Level.REPLICATED;
        }
        return Level.MEMORY;
    }

    /** Whether the last round can do without this learner's fsync. */
    boolean spares(long id) {
        return sparing && !quick.contains(id);
    }

    long flushTarget() {
        return flushTarget;
    }

    long dueAtNanos() {
        return dueAtNanos;
    }

    private void observe(Replica leader, long nowNanos) {
        if (leader.persistedIndex >= flushTarget) {
            overlapFromNanos = Math.min(overlapFromNanos, nowNanos + OVERLAP_NANOS);
        }
        if (isInFlight() && leader.durableIndex >= flushTarget) {
            lastDurationNanos = nowNanos - startedAtNanos;
            if (writersWait) {
                gathering.roundEnded(flushTarget - endedTarget, leader.lastIndex - flushTarget, leader.lastIndex,
                        Math.min(nowNanos, overlapFromNanos) - startedAtNanos, nowNanos);
            }
            endedTarget = flushTarget;
        }
    }

    private long entriesDueAtNanos(Replica leader, long nowNanos) {
        if (oldestAtNanos == Timing.NEVER) {
            return Timing.NEVER;
        } else if (writersWait) {
            return isInFlight() ? overlapFromNanos : gathering.readyAtNanos(leader.lastIndex, nowNanos);
        }
        return leader.wantDurable > flushTarget && !isInFlight() ? nowNanos : oldestAtNanos + flushNanos;
    }

    private long sparedDueAtNanos() {
        if (!sparing) {
            return Timing.NEVER;
        }
        long lateAtNanos = isInFlight() ? startedAtNanos + 2 * lastDurationNanos + OVERLAP_NANOS : Timing.NEVER;
        return Math.min(lateAtNanos, everyoneAtNanos + spareNanos);
    }

    private void begin(long lastIndex, long nowNanos) {
        // Everyone is asked a little early, so that it seldom takes a round of its own.
        sparing = quick.sparesAnyone() && !isInFlight() && lastIndex - flushTarget <= SMALL_ENTRIES
                && nowNanos - everyoneAtNanos < spareNanos - spareNanos / 4;
        if (!sparing) {
            everyoneAtNanos = nowNanos;
            quick.startRace(lastIndex);
        }
        if (lastIndex > flushTarget) {
            gathering.roundStarted();
            startedAtNanos = nowNanos;
            overlapFromNanos = Timing.NEVER;
        }
        flushTarget = lastIndex;
        copyTarget = lastIndex;
        oldestAtNanos = Timing.NEVER;
        dueAtNanos = sparedDueAtNanos();
    }

    private boolean isInFlight() {
        return endedTarget < flushTarget;
    }
}
