package orca.server.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;

/** What follows the last intact record of a log file. */
enum LogTail {
    /** Nothing, or only padding. */
    CLEAN,
    /** What a crash leaves: a write cut short, or some of its sectors unwritten. */
    TORN,
    /** Bytes that were written and then changed. */
    DAMAGED;

    private static final int SECTOR_BYTES = 512;
    /** Enough to hold a bad record and the one after it. */
    private static final int EXAMINED_BYTES = (int) Math.min(2 * LogReader.MAX_TXN_BYTES, 1 << 30);

    static LogTail of(Path file, long offset) throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ)) {
            long contentBytes = endOfContent(channel, offset) - offset;
            if (contentBytes == 0) {
                return CLEAN;
            }
            byte[] rest = Channels.newInputStream(channel.position(offset))
                    .readNBytes((int) Math.min(contentBytes, EXAMINED_BYTES));
            int nextIntact = 1;
            while (nextIntact < rest.length && !isRecord(rest, nextIntact)) {
                nextIntact++;
            }
            if (nextIntact < rest.length) {
                // An unwritten sector may reach into the zeros that the intact record begins with.
                return hasUnwrittenSector(rest, firstNonZero(rest, nextIntact), offset) ? TORN : DAMAGED;
            }
            return isWhole(rest, offset) ? DAMAGED : TORN;
        }
    }

    /** Whether every part of the last record reached the disk, so that no crash explains its checksum. */
    private static boolean isWhole(byte[] rest, long offset) {
        int end = endOfRecord(rest, 0);
        return end > 0 && !hasUnwrittenSector(rest, end, offset);
    }

    private static boolean isRecord(byte[] bytes, int at) {
        int end = endOfRecord(bytes, at);
        int start = at + LogReader.PREFIX_BYTES;
        return end > 0 && ByteBuffer.wrap(bytes).getLong(at) == LogReader.checksum(bytes, start, end - 1 - start);
    }

    /** Where the record that starts here ends, or 0 if its frame is not intact. */
    private static int endOfRecord(byte[] bytes, int at) {
        int room = bytes.length - at - LogReader.PREFIX_BYTES;
        if (room <= 0 || ByteBuffer.wrap(bytes).getInt(at) != 0) {
            return 0;
        }
        int length = ByteBuffer.wrap(bytes).getInt(at + Long.BYTES);
        boolean framed = length >= LogReader.MIN_TXN_BYTES && length < room
                && bytes[at + LogReader.PREFIX_BYTES + length] == LogReader.END_OF_RECORD;
        return framed ? at + LogReader.PREFIX_BYTES + length + 1 : 0;
    }

    /** The first sector may hold earlier records, so it counts from the offset on. */
    private static boolean hasUnwrittenSector(byte[] rest, int limit, long offset) {
        byte[] zeros = new byte[SECTOR_BYTES];
        int from = 0;
        for (int to = SECTOR_BYTES - (int) (offset % SECTOR_BYTES); to <= limit; to += SECTOR_BYTES) {
            // A record begins with four zero bytes of its own.
            if (to > Integer.BYTES && Arrays.equals(rest, from, to, zeros, 0, to - from)) {
                return true;
            }
            from = to;
        }
        return false;
    }

    private static int firstNonZero(byte[] bytes, int from) {
        int at = from;
        while (bytes[at] == 0) {
            at++;
        }
        return at;
    }

    /** From where on the file is only padding, give or take a block. */
    private static long endOfContent(FileChannel channel, long offset) throws IOException {
        byte[] zeros = new byte[1 << 16];
        ByteBuffer block = ByteBuffer.allocate(zeros.length);
        long end = offset;
        channel.position(offset);
        for (int read = channel.read(block); read > 0; read = channel.read(block.clear())) {
            if (!Arrays.equals(block.array(), 0, read, zeros, 0, read)) {
                end = channel.position();
            }
        }
        return end;
    }
}
