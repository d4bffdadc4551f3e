package orca.cad.sim;

import java.util.ArrayList;
import java.util.List;
import orca.cad.Zxids;

/** A server's log and epoch files. One fsync runs at a time, and covers what was written when it began. */
final class Disk {
    static final long LATENCY_NANOS = 1_000_000;

    final List<Entry> log = new ArrayList<>();
    long acceptedEpoch;
    long currentEpoch;

    private final World world;
    private final List<Runnable> waiting = new ArrayList<>();
    private int syncedCount;
    private long latencyNanos = LATENCY_NANOS;
    private boolean busy;
    /** Counts changes that void the fsync in flight. */
    private int generation;

    Disk(World world) {
        this.world = world;
    }

    long lastIndex() {
        return log.isEmpty() ? 0 : log.get(log.size() - 1).index();
    }

    /** Whether a power cut would leave the index here. */
    boolean holds(long index) {
        return Zxids.counter(index) == 0
                ? currentEpoch >= Zxids.epoch(index) : Entry.isIn(log.subList(0, syncedCount), index);
    }

    void append(Entry entry) {
        if (!Zxids.follows(lastIndex(), entry.index())) {
            throw new IllegalStateException(entry + " leaves a gap after " + Zxids.hex(lastIndex()));
        }
        log.add(entry);
    }

    /** Takes a leader's history and epoch, as one step that a power cut cannot split. */
    void install(List<Entry> history, long epoch) {
        log.clear();
        log.addAll(history);
        syncedCount = log.size();
        currentEpoch = epoch;
    }

    void sync(Runnable done) {
        waiting.add(done);
        if (!busy) {
            begin();
        }
    }

    /** Also starts the fsync in flight afresh, so that a stall ends when it is told to. */
    void setLatency(long nanos) {
        latencyNanos = nanos;
        if (busy) {
            generation++;
            begin();
        }
    }

    /** The process is gone; what it wrote stays in the page cache. */
    void abandon() {
        generation++;
        waiting.clear();
        busy = false;
    }

    void losePageCache() {
        log.subList(syncedCount, log.size()).clear();
    }

    private void begin() {
        busy = true;
        int begun = generation;
        int entries = log.size();
        int waiters = waiting.size();
        world.scheduler.after(world.about(latencyNanos), () -> {
            if (begun == generation) {
                finish(entries, waiting.subList(0, waiters));
            }
        });
    }

    private void finish(int entries, List<Runnable> waiters) {
        syncedCount = entries;
        waiters.forEach(Runnable::run);
        waiters.clear();
        busy = false;
        if (!waiting.isEmpty()) {
            begin();
        }
    }
}
