package orca.cad;

import java.util.Set;

/**
 * One server's part in one epoch, as its clients' side sees it.
 *
 * <p>The host reports events as they come, then calls {@link #endTurn}, so that a burst of them shares its messages.
 */
public abstract sealed class Replica permits LeaderReplica, LearnerReplica {
    final Settings settings;
    final Timing timing;
    final Barriers barriers = new Barriers();

    /** The last entry in the log, on disk or not. */
    long lastIndex;
    long appliedIndex;
    long persistedIndex;
    /** Never decreases; 0 until this epoch's leader publishes it. */
    long durableIndex;
    /** At least {@link #durableIndex}. */
    long replicatedIndex;
    /** The highest indexes that held output waits for. */
    long wantDurable;
    long wantReplicated;

    Replica(Settings settings, Timing timing, long startIndex) {
        this.settings = settings;
        this.timing = timing;
        lastIndex = startIndex;
        appliedIndex = startIndex;
        persistedIndex = startIndex;
    }

    /**
     * Whether a read that has already arrived may execute on this server's state. If not, it waits for
     * {@link #requestBarrier a barrier}.
     */
    public abstract boolean mayRead(long nowNanos);

    /**
     * Whether this server has applied every write that was acknowledged longer ago than this, and not lost. Only a
     * mode that {@link Mode#ordersReads orders reads} can tell.
     */
    public final boolean isFresh(long maxAgeNanos, long nowNanos) {
        // A fifth is left for a slow clock.
        return settings.mode().ordersReads() && currentUntilNanos(nowNanos) > nowNanos - maxAgeNanos / 5 * 4;
    }

    /** The voters that this server knows to have the entry, in memory or on disk. */
    public Set<Long> holders(long index) {
        return Set.of();
    }

    /** Whether this server can still vouch for its sessions, and so should answer their pings. */
    public abstract boolean isInContact(long nowNanos);

    /** Takes the actions that the events since the last call require, and returns when to call at the latest. */
    public abstract long endTurn(long nowNanos);

    /**
     * Whether there is work for another {@link #endTurn}: left by {@link #demand} or {@link #requestBarrier}, or
     * writes that a leader can now take.
     */
    public abstract boolean hasNews();

    /** Reports that the log is on disk through the index. */
    public void persisted(long index) {
        persistedIndex = Math.max(persistedIndex, index);
    }

    /** Reports that output is held until the index, which this server has applied, reaches the level. */
    public void demand(Level level, long index) {
        if (level == Level.DURABLE) {
            wantDurable = Math.max(wantDurable, index);
        } else if (level == Level.REPLICATED) {
            wantReplicated = Math.max(wantReplicated, index);
        }
    }

    public final boolean hasReached(Level level, long index) {
        return switch (level) {
            case MEMORY -> true;
            case REPLICATED -> index <= replicatedIndex;
            case DURABLE -> index <= durableIndex;
        };
    }

    /** Returns a ticket, which has passed once this server has applied all that the leader had at this moment. */
    public final long requestBarrier() {
        return barriers.request();
    }

    /** The highest ticket that has passed. */
    public final long passedBarrier() {
        return barriers.passed(appliedIndex);
    }

    /** The highest index that a client may be told of. */
    public final long visibleIndex() {
        return settings.mode() == Mode.WEAK ? Long.MAX_VALUE : durableIndex;
    }

    public final long lastIndex() {
        return lastIndex;
    }

    public final long appliedIndex() {
        return appliedIndex;
    }

    public final long persistedIndex() {
        return persistedIndex;
    }

    public final long durableIndex() {
        return durableIndex;
    }

    public final long replicatedIndex() {
        return replicatedIndex;
    }

    /** Every write acknowledged before this moment, which may be yet to come, is applied here by then. */
    abstract long currentUntilNanos(long nowNanos);

    final void applyWhatIsDue(Actions actions) {
        long due = settings.mode().appliesEarly() ? lastIndex : Math.min(lastIndex, durableIndex);
        if (due > appliedIndex) {
            actions.apply(due);
            // Only now: a read that the host admits halfway through must not pass on what is still to come.
            appliedIndex = due;
        }
    }

    /** Pings outlive a lease by another, so that a hiccup does not scatter the clients. */
    final long contactNanos() {
        return settings.mode().ordersReads() ? 2 * settings.leaseNanos() : timing.silenceNanos();
    }
}
