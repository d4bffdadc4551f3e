package orca.client;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * For each path, a zxid that is at least the highest noted for it, in a fixed amount of memory. Paths that share a slot
 * share the higher version, which can send a read to a fresher server than it needs but never to a staler one.
 */
final class Versions {
    private final AtomicLongArray slots;
    /** Holds for every path. */
    private final AtomicLong floor = new AtomicLong();
    private final AtomicLong highest = new AtomicLong();

    Versions(int slotCount) {
        slots = new AtomicLongArray(slotCount);
    }

    void note(String path, long version) {
        highest.accumulateAndGet(version, Math::max);
        slots.accumulateAndGet(slot(path), version, Math::max);
    }

    /** For a version that bears on which nodes exist, and so on the node's parent and on all below it. */
    void noteForAll(long version) {
        highest.accumulateAndGet(version, Math::max);
        floor.accumulateAndGet(version, Math::max);
    }

    long of(String path) {
        return Math.max(floor.get(), slots.get(slot(path)));
    }

    long highest() {
        return highest.get();
    }

    private int slot(String path) {
        return Math.floorMod(path.hashCode(), slots.length());
    }
}
