package orca.cad;

import java.util.concurrent.TimeUnit;

/**
 * Holds the next round back for the writers that the last one released. Writers that wait for each answer otherwise
 * settle into two groups, and each sits out the other's fsync before its own.
 *
 * <p>It has worked if they come back in time, and few others arrive during the round that they share. Where it does
 * not, as when writes arrive by chance, it is tried ever more seldom.
 */
final class Gathering {
    private static final int MAX_BACKOFF = 8;
    private static final long MAX_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private long lastCostNanos;
    private long expectedIndex;
    private long untilNanos = Timing.NEVER;
    private boolean held;
    /** After a failure, 2 to this power of rounds are left alone. */
    private int backoff;
    private int roundsToSkip;

    /**
     * Starts to expect as many new entries as a round has made durable.
     *
     * @param arrived how many entries came during that round
     * @param costNanos how long an entry that just misses a round is kept waiting
     */
    void roundEnded(long released, long arrived, long lastIndex, long costNanos, long nowNanos) {
        if (held) {
            judge(arrived <= released / 4);
        }
        if (roundsToSkip > 0) {
            roundsToSkip--;
        } else if (released <= Rounds.SMALL_ENTRIES) {
            expectedIndex = lastIndex + released;
            // One slow round says nothing of the next.
            long usualNanos = Math.min(costNanos, lastCostNanos);
            untilNanos = nowNanos + Math.min(usualNanos + usualNanos / 2, MAX_WAIT_NANOS);
        }
        lastCostNanos = costNanos;
    }

    /** When the entries that are waiting may have their round: now, unless more are expected. */
    long readyAtNanos(long lastIndex, long nowNanos) {
        if (nowNanos >= untilNanos && held) {
            judge(false);
        }
        if (nowNanos >= untilNanos || lastIndex >= expectedIndex) {
            untilNanos = Timing.NEVER;
        }
        held |= untilNanos != Timing.NEVER;
        return untilNanos == Timing.NEVER ? nowNanos : untilNanos;
    }

    void roundStarted() {
        untilNanos = Timing.NEVER;
    }

    private void judge(boolean worked) {
        held = false;
        backoff = worked ? Math.max(backoff - 1, 0) : Math.min(backoff + 2, MAX_BACKOFF);
        roundsToSkip = worked ? 0 : 1 << backoff;
    }
}
