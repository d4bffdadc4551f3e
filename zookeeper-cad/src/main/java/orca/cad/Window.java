package orca.cad;

import java.util.ArrayDeque;
import java.util.Queue;

/** The bound on entries that are not yet both durable and on the leader's own disk. */
final class Window {
    static final int MAX_ENTRIES = 20_000;
    static final long MAX_BYTES = 16L << 20;

    private record Entry(long index, int bytes) {}

    private final Queue<Entry> entries = new ArrayDeque<>();
    private long bytes;

    void add(long index, int size) {
        entries.add(new Entry(index, size));
        bytes += size;
    }

    void release(long index) {
        while (!entries.isEmpty() && entries.element().index() <= index) {
            bytes -= entries.remove().bytes();
        }
    }

    /** Flushing from here on frees room before writers have to wait. */
    boolean isFilling() {
        return entries.size() >= MAX_ENTRIES / 4 || bytes >= MAX_BYTES / 4;
    }

    boolean isFull() {
        return entries.size() >= MAX_ENTRIES || bytes >= MAX_BYTES;
    }
}
