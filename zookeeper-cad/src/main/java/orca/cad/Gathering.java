package orca.cad;

/**
 * Holds the next round back for the writers that the last one released. Writers that wait for each answer otherwise
 * settle into two groups, and each sits out the other's fsync before its own.
 *
 * <p>It holds nothing back unless such writers have been coming back in time.
 */
final class Gathering {
    /** A larger round takes time by its size, so two that overlap with the clients' work beat one. */
    private static final int MAX_ENTRIES = 128;
    /** A miss outweighs three hits, which arrivals that are independent of the answers do not reach. */
    private static final int MISS = 3;
    private static final int TRUSTED = 8;
    private static final int MAX_TRUST = 16;

    private int trust;
    private long expectedIndex;
    private long untilNanos = Timing.NEVER;

    /**
     * Starts to expect as many new entries as a round has made durable.
     *
     * @param costNanos how long an entry that just misses a round is kept waiting
     */
    void roundEnded(long released, long lastIndex, long costNanos, long nowNanos) {
        expectedIndex = lastIndex + released;
        untilNanos = released <= MAX_ENTRIES ? nowNanos + costNanos - costNanos / 4 : Timing.NEVER;
    }

    /** When the next round may start: now, unless more entries are expected. */
    long readyAtNanos(long lastIndex, long nowNanos) {
        if (untilNanos != Timing.NEVER && (nowNanos >= untilNanos || lastIndex >= expectedIndex)) {
            trust = nowNanos < untilNanos ? Math.min(trust + 1, MAX_TRUST) : Math.max(trust - MISS, 0);
            untilNanos = Timing.NEVER;
        }
        return untilNanos != Timing.NEVER && trust >= TRUSTED ? untilNanos : nowNanos;
    }
}
