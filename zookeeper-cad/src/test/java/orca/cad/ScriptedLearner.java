package orca.cad;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A learner that a test plays the leader to, message by message. It starts with {@link #SYNCED} applied. */
final class ScriptedLearner implements Actions.OfLearner {
    static final long SYNCED = 10;

    final List<ToLeader> sent = new ArrayList<>();
    final LearnerReplica replica;
    int flushes;

    ScriptedLearner(Mode mode) {
        replica = new LearnerReplica(Settings.parse(Map.of("orca.mode", mode.key())),
                new Timing(millis(1_000), millis(10_000)), SYNCED, 0, this);
    }

    static long millis(long count) {
        return TimeUnit.MILLISECONDS.toNanos(count);
    }

    void propose(long lastIndex, long durableIndex, Level wanted) {
        replica.receive(new ToLearner.Proposal(lastIndex, durableIndex, durableIndex, wanted), 0);
    }

    @Override
    public void send(ToLeader message) {
        sent.add(message);
    }

    @Override
    public void flush() {
        flushes++;
    }

    @Override
    public void apply(long index) {
        // There is no data here; the replica's own applied-index is what tests look at.
    }

    @Override
    public void stepDown(String reason) {
        throw new AssertionError("Stepped down: " + reason);
    }
}
