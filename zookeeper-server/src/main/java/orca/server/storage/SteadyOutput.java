package orca.server.storage;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;

/**
 * Writes a large file with an fsync every few megabytes. One fsync at its end would hand the disk all of it at once,
 * and the log's fsyncs would queue behind that.
 */
final class SteadyOutput extends FilterOutputStream {
    private static final int FORCE_BYTES = 1 << 21;

    private final FileChannel file;
    private long unforcedBytes;

    SteadyOutput(FileChannel file) {
        super(Channels.newOutputStream(file));
        this.file = file;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        out.write(bytes, offset, length);
        unforcedBytes += length;
        if (unforcedBytes >= FORCE_BYTES) {
            unforcedBytes = 0;
            file.force(false);
        }
    }
}
