package orca.server.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import orca.cad.Zxids;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The recent, gapless part of the log files, from which a learner catches up. One thread adds to it while others
 * read.
 */
public final class History {
    /** A learner that is further behind takes a snapshot instead. */
    private static final long MAX_BYTES = 512L << 20;
    private static final long MARK_EVERY_BYTES = 1L << 20;

    /** Where a record starts, and how many bytes of history came before it. */
    private record Mark(Path file, long offset, long totalBytes) {}

    /** Keyed by the zxid that precedes the marked record. */
    private final ConcurrentNavigableMap<Long, Mark> marks = new ConcurrentSkipListMap<>();
    private @Nullable Mark newest;
    private long totalBytes;

    void add(long previousZxid, Path file, long offset, int bytes) {
        if (newest == null || offset == LogReader.HEADER_BYTES || offset - newest.offset() >= MARK_EVERY_BYTES) {
            newest = new Mark(file, offset, totalBytes);
            marks.put(previousZxid, newest);
            while (totalBytes - marks.firstEntry().getValue().totalBytes() > MAX_BYTES) {
                marks.pollFirstEntry();
            }
        }
        totalBytes += bytes;
    }

    /**
     * Opens history just after the last zxid that is at most {@code afterZxid}, or returns null if it does not reach
     * back that far. The log must be written through {@code throughZxid}, which is higher.
     */
    public @Nullable Cursor open(long afterZxid, long throughZxid) throws IOException {
        Map.Entry<Long, Mark> start = marks.floorEntry(afterZxid);
        if (start == null) {
            return null;
        }
        Cursor cursor = new Cursor(start.getKey(), throughZxid);
        try {
            // All are opened now, because a purge may delete them at any time.
            Path opened = null;
            for (Mark mark : marks.tailMap(start.getKey()).values()) {
                if (!mark.file().equals(opened)) {
                    cursor.files.add(new LogReader(mark.file(), mark.offset()));
                    opened = mark.file();
                }
            }
            cursor.skipThrough(afterZxid);
            return cursor;
        } catch (IOException e) {
            LoggerFactory.getLogger(History.class).info("Cannot catch up from the log: {}", e.toString());
            cursor.close();
            return null;
        }
    }

    /** Serialized transactions, in order. */
    public static final class Cursor implements Closeable {
        private final Queue<LogReader> files = new ArrayDeque<>();
        private final long throughZxid;
        private long zxid;
        private byte @Nullable [] ahead;

        private Cursor(long zxid, long throughZxid) {
            this.zxid = zxid;
            this.throughZxid = throughZxid;
        }

        /** The zxid before the one that {@link #next} returns. */
        public long zxid() {
            return zxid;
        }

        /** The next transaction, or null at the end. */
        public byte @Nullable [] next() throws IOException {
            if (zxid >= throughZxid) {
                return null;
            }
            byte[] bytes = peek();
            ahead = null;
            zxid = LogEntry.zxidOf(bytes);
            return bytes;
        }

        @Override
        public void close() throws IOException {
            for (LogReader file : files) {
                file.close();
            }
        }

        private void skipThrough(long afterZxid) throws IOException {
            while (LogEntry.zxidOf(peek()) <= afterZxid) {
                next();
            }
        }

        private byte[] peek() throws IOException {
            while (ahead == null && !files.isEmpty()) {
                ahead = files.element().next();
                if (ahead == null) {
                    files.remove().close();
                }
            }
            if (ahead == null || !Zxids.follows(zxid, LogEntry.zxidOf(ahead))) {
                throw new IOException("The log has a gap after " + Zxids.hex(zxid));
            }
            return ahead;
        }
    }
}
