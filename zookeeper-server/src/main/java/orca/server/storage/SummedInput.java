package orca.server.storage;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.Adler32;

/**
 * Buffers a stream, and keeps the Adler-32 of what has been read from it. A snapshot is read a few bytes at a time, and
 * the JDK's streams take a lock and a native call for each.
 */
final class SummedInput extends InputStream {
    private final InputStream in;
    private final byte[] buffer = new byte[1 << 18];
    private final Adler32 adler = new Adler32();
    private int summed;
    private int position;
    private int limit;

    SummedInput(InputStream in) {
        this.in = in;
    }

    long checksum() {
        adler.update(buffer, summed, position - summed);
        summed = position;
        return adler.getValue();
    }

    @Override
    public int read() throws IOException {
        return position < limit || refill() ? buffer[position++] & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length > 0 && position == limit && !refill()) {
            return -1;
        }
        int count = Math.min(length, limit - position);
        System.arraycopy(buffer, position, into, offset, count);
        position += count;
        return count;
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private boolean refill() throws IOException {
        var _ = checksum();
        summed = 0;
        position = 0;
        limit = in.readNBytes(buffer, 0, buffer.length);
        return limit > 0;
    }
}
