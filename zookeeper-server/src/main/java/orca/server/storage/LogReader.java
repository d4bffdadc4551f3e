package orca.server.storage;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.zip.Adler32;
import org.apache.jute.BinaryInputArchive;
import org.apache.zookeeper.server.persistence.FileTxnLog;
import org.jspecify.annotations.Nullable;

/**
 * Reads one log file. After a header come records: an Adler-32 as a long, a length, the transaction, and 'B'.
 * The header's last field, which ZooKeeper leaves 0, holds the zxid that precedes the file.
 */
final class LogReader implements Closeable {
    static final int HEADER_BYTES = 16;
    static final int PREFIX_BYTES = Long.BYTES + Integer.BYTES;
    static final byte END_OF_RECORD = 'B';
    /** The size of a transaction's own header. */
    static final int MIN_TXN_BYTES = 32;
    /** Keeps a damaged length from exhausting the heap. A multi can outgrow its request several times. */
    static final long MAX_TXN_BYTES = Math.max(16L << 20, 4L * BinaryInputArchive.maxBuffer);

    private final Path file;
    private final FileChannel channel;
    private final DataInputStream in;
    private final long size;
    private long offset;

    LogReader(Path file, long offset) throws IOException {
        this.file = file;
        this.offset = offset;
        channel = FileChannel.open(file, StandardOpenOption.READ);
        size = channel.size();
        in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel.position(offset)), 1 << 16));
    }

    static long checksum(byte[] bytes, int from, int length) {
        Adler32 adler = new Adler32();
        adler.update(bytes, from, length);
        return adler.getValue();
    }

    /** Reads the header, and returns the zxid before this file: 0 if it is not given, -1 if there is no header. */
    long readHeader() throws IOException {
        if (size < HEADER_BYTES || in.readInt() != FileTxnLog.TXNLOG_MAGIC) {
            return -1;
        }
        int version = in.readInt();
        if (version != FileTxnLog.VERSION) {
            throw new DamagedDataException(file, Integer.BYTES, "log format " + version + " is unknown");
        }
        offset = HEADER_BYTES;
        return in.readLong();
    }

    /** The next transaction, or null where the intact records end. */
    byte @Nullable [] next() throws IOException {
        if (size - offset < PREFIX_BYTES) {
            return null;
        }
        long checksum = in.readLong();
        int length = in.readInt();
        if (length < MIN_TXN_BYTES || length > MAX_TXN_BYTES || length >= size - offset - PREFIX_BYTES) {
            return null;
        }
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        if (in.readByte() != END_OF_RECORD || checksum(bytes, 0, length) != checksum) {
            return null;
        }
        offset += PREFIX_BYTES + length + 1;
        return bytes;
    }

    /** Where the last intact record ended. */
    long offset() {
        return offset;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
