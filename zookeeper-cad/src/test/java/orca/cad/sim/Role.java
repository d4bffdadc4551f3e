package orca.cad.sim;

import java.util.List;
import java.util.Objects;
import orca.cad.Actions;
import orca.cad.Level;
import orca.cad.Settings;
import orca.cad.Timing;
import orca.cad.ToLearner;
import org.jspecify.annotations.Nullable;

/** The host of one replica, from an election until it steps down. */
abstract class Role implements Actions {
    /** A write on its way to the leader, and what its client waits for. */
    record Write(Call call, int server, Level level) {}

    /** The leader's history for a learner to take. {@code index} stands for it. */
    record Sync(List<Entry> history, long index) {
        @Override
        public String toString() {
            return "Sync[" + history.size() + " entries, index=" + index + "]";
        }
    }

    /** A learner's word that the history is on its disk. */
    record Synced(long index) {}

    /** The leader's word that a quorum is synchronized, so the learner may start. */
    record UpToDate(long index) {}

    /** A proposal and the entries that it stands for. */
    record Batch(List<Entry> entries, ToLearner.Proposal proposal) {}

    private static final int MAX_PASSES = 100;

    final World world;
    final Server server;
    final long epoch;
    final Settings settings;
    /** Null until the history is synchronized. */
    @Nullable Frontend frontend;
    @Nullable String endReason;

    private final long syncDeadlineNanos;

    Role(Server server, long epoch, Settings settings) {
        this.server = server;
        this.epoch = epoch;
        this.settings = settings;
        world = server.world;
        syncDeadlineNanos = server.nowNanos() + world.timing.silenceNanos();
    }

    abstract void submit(Write write);

    abstract List<Socket> peerSockets();

    /** Does the host's own work that comes before {@code endTurn}. */
    void execute(long nowNanos) {}

    /** Whether writes were queued since the last {@link #execute}. */
    boolean hasNewWrites() {
        return false;
    }

    /** Ends a turn whose events have been delivered, and returns when the next is due. */
    final long endTurn(long nowNanos) {
        if (frontend == null) {
            if (nowNanos >= syncDeadlineNanos) {
                stepDown("synchronizing took too long");
            }
            return syncDeadlineNanos;
        }
        for (int pass = 0; pass < MAX_PASSES; pass++) {
            execute(nowNanos);
            long deadlineNanos = frontend.replica.endTurn(nowNanos);
            if (endReason != null) {
                return Timing.NEVER;
            }
            frontend.resume();
            if (!frontend.replica.hasNews() && !hasNewWrites()) {
                return deadlineNanos;
            }
        }
        throw new IllegalStateException(server + " never runs out of news");
    }

    @Override
    public final void apply(long index) {
        frontend().apply(index);
    }

    @Override
    public void flush() {
        long index = server.disk.lastIndex();
        afterSync(() -> frontend().replica.persisted(index));
    }

    @Override
    public final void stepDown(String reason) {
        endReason = reason;
    }

    final void afterSync(Runnable action) {
        server.disk.sync(() -> server.post(() -> {
            if (endReason == null) {
                action.run();
            }
        }));
    }

    final Frontend frontend() {
        return Objects.requireNonNull(frontend);
    }
}
