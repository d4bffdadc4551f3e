package orca.faults.agent;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** The faults in force for one server: a mapped file that the injector writes and the agent reads. Zero is healthy. */
public final class Controls {
    private static final int DRIFT = 0;
    private static final int SYNC_DELAY = 4;
    private static final int DISK_FULL = 8;
    private static final int SIZE = 12;

    private final ByteBuffer shared;

    public Controls(Path file) {
        try (var channel = FileChannel.open(file, CREATE, READ, WRITE)) {
            shared = channel.map(FileChannel.MapMode.READ_WRITE, 0, SIZE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** By how much the monotonic clock runs fast, or slow if negative. */
    public synchronized void setDriftPercent(int percent) {
        shared.putInt(DRIFT, percent);
    }

    public synchronized void setSyncDelayMillis(int millis) {
        shared.putInt(SYNC_DELAY, millis);
    }

    public synchronized void setDiskFull(boolean full) {
        shared.putInt(DISK_FULL, full ? 1 : 0);
    }

    synchronized int driftPercent() {
        return shared.getInt(DRIFT);
    }

    synchronized int syncDelayMillis() {
        return shared.getInt(SYNC_DELAY);
    }

    synchronized boolean isDiskFull() {
        return shared.getInt(DISK_FULL) != 0;
    }
}
