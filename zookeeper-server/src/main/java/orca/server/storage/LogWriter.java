package orca.server.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.zookeeper.server.persistence.FilePadding;
import org.apache.zookeeper.server.persistence.FileTxnLog;
import org.jspecify.annotations.Nullable;

/** Appends to the log files, in ZooKeeper 3.4's format. One thread uses it. */
final class LogWriter {
    /** Up to this size, an fsync that must also allocate blocks costs more than writing them twice. */
    private static final int SMALL_FSYNC_BYTES = 1 << 15;

    private final DataDirs dirs;
    private final History history;
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 18);

    private final ByteBuffer zeros = ByteBuffer.allocateDirect(1 << 18);
    private @Nullable Segment segment;
    private long lastZxid;

    private static final class Segment {
        private final Path path;
        private final FileChannel channel;
        /** Includes what is still in the buffer. */
        private long endOffset = LogReader.HEADER_BYTES;
        private long forcedOffset;
        /** Where the blocks end that the file system has allocated. The rest of the padding is a hole. */
        private long filledSize;
        private long paddedSize;
        private boolean entryIsDurable;

        Segment(Path path) throws IOException {
            this.path = path;
            channel = FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
        }
    }

    LogWriter(DataDirs dirs, History history, long lastZxid) {
        this.dirs = dirs;
        this.history = history;
        this.lastZxid = lastZxid;
    }

    long lastZxid() {
        return lastZxid;
    }

    void append(LogEntry entry) throws IOException {
        if (segment == null) {
            segment = new Segment(dirs.file(DataDirs.LOG, entry.zxid()));
            buffer.putInt(FileTxnLog.TXNLOG_MAGIC).putInt(FileTxnLog.VERSION).putLong(lastZxid);
        }
        byte[] bytes = entry.bytes();
        int recordBytes = LogReader.PREFIX_BYTES + bytes.length + 1;
        if (recordBytes > buffer.remaining()) {
            write();
        }
        history.add(lastZxid, segment.path, segment.endOffset, recordBytes);
        segment.endOffset += recordBytes;
        buffer.putLong(LogReader.checksum(bytes, 0, bytes.length)).putInt(bytes.length);
        for (int done = 0; done < bytes.length;) {
            int part = Math.min(bytes.length - done, buffer.remaining());
            buffer.put(bytes, done, part);
            done += part;
            if (!buffer.hasRemaining()) {
                write();
            }
        }
        buffer.put(LogReader.END_OF_RECORD);
        lastZxid = entry.zxid();
    }

    /** Hands what is appended to the kernel. */
    void write() throws IOException {
        if (segment == null) {
            return;
        }
        // Growing the file ahead of time spares most fsyncs a change of its size.
        long step = FilePadding.getPreAllocSize();
        if (step > 0 && segment.endOffset >= segment.paddedSize) {
            segment.paddedSize = segment.endOffset + step;
            segment.channel.write(ByteBuffer.allocate(1), segment.paddedSize - 1);
        }
        buffer.flip();
        while (buffer.hasRemaining()) {
            segment.channel.write(buffer);
        }
        buffer.clear();
    }

    /** Makes what is written durable. */
    void force() throws IOException {
        if (segment != null) {
            fillAhead(segment);
            force(segment);
        }
    }

    /** Closes the file, durably: its successor must never outlive its tail. */
    void roll() throws IOException {
        if (segment != null) {
            write();
            segment.channel.truncate(segment.endOffset);
            force(segment);
            segment.channel.close();
            segment = null;
        }
    }

    /** Writes zeros into the padding, so that the next small fsyncs change no metadata and take one disk write. */
    private void fillAhead(Segment open) throws IOException {
        long batchBytes = open.endOffset - open.forcedOffset;
        if (batchBytes < SMALL_FSYNC_BYTES && open.endOffset >= open.filledSize && open.endOffset < open.paddedSize) {
            zeros.clear().limit((int) Math.min(zeros.capacity(), open.paddedSize - open.endOffset));
            open.filledSize = open.endOffset + open.channel.write(zeros, open.endOffset);
        }
    }

    private void force(Segment open) throws IOException {
        open.channel.force(false);
        open.forcedOffset = open.endOffset;
        if (!open.entryIsDurable) {
            DataDirs.force(dirs.logs());
            open.entryIsDurable = true;
        }
    }
}
