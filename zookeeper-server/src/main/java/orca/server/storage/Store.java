package orca.server.storage;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import orca.cad.Zxids;
import org.apache.jute.InputArchive;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.jspecify.annotations.Nullable;

/**
 * A server's tree, log and snapshots. One thread owns it at a time: the event loop while the server has a role, and
 * the thread that runs elections in between.
 */
public final class Store {
    /** What the disk threads report. */
    public interface Listener {
        void persisted();

        void slowFsync();

        /** A write or fsync failed. What is on disk is now unknown, so the server must stop. */
        void failed(IOException cause);
    }

    private final DataDirs dirs;
    private final Listener listener;
    private final Database database;
    private final SnapshotFiles snapshots;
    private final Snapshotter snapshotter;
    private final Queue<LogEntry> unapplied = new ArrayDeque<>();

    private List<LogEntry> unflushed = new ArrayList<>();
    private volatile Flusher flusher;
    private History history;
    private long lastZxid;
    private long appendedBytes;

    /**
     * Loads what is on disk.
     *
     * @throws DamagedDataException if that is not a whole history
     */
    public Store(FileTxnSnapLog upstream, Listener listener) throws IOException {
        this(upstream, DataDirs.of(upstream), listener);
    }

    Store(FileTxnSnapLog upstream, DataDirs dirs, Listener listener) throws IOException {
        this.listener = listener;
        this.dirs = dirs;
        database = new Database(upstream);
        snapshots = new SnapshotFiles(dirs);
        snapshotter = new Snapshotter(snapshots, listener);
        adopt(Recovery.run(dirs));
    }

    public Database database() {
        return database;
    }

    public History history() {
        return history;
    }

    public long lastZxid() {
        return lastZxid;
    }

    public long appliedZxid() {
        return database.getDataTreeLastProcessedZxid();
    }

    public long persistedZxid() {
        return flusher.persistedZxid();
    }

    public long unpersistedBytes() {
        return appendedBytes - flusher.persistedBytes();
    }

    /** Entries that wait for their commit, oldest first. */
    public Collection<LogEntry> unapplied() {
        return Collections.unmodifiableCollection(unapplied);
    }

    public void setForceSync(boolean value) {
        flusher.setForceSync(value);
    }

    /**
     * Adds an entry, in memory only until the next flush.
     *
     * @throws IllegalArgumentException if it would leave a gap
     */
    public void append(LogEntry entry) {
        if (!Zxids.follows(lastZxid, entry.zxid())) {
            throw new IllegalArgumentException(Zxids.hex(entry.zxid()) + " cannot follow " + Zxids.hex(lastZxid));
        }
        lastZxid = entry.zxid();
        unflushed.add(entry);
        unapplied.add(entry);
        appendedBytes += entry.bytes().length;
        snapshotter.count(1, entry.bytes().length);
    }

    /** Takes the next entry up to the zxid, which the caller then applies to the tree. */
    public @Nullable LogEntry nextToApply(long throughZxid) {
        LogEntry next = unapplied.peek();
        return next != null && next.zxid() <= throughZxid ? unapplied.remove() : null;
    }

    /** Applies entries while no client is connected. */
    public void applyThrough(long zxid) {
        try {
            for (LogEntry entry = nextToApply(zxid); entry != null; entry = nextToApply(zxid)) {
                database.processTxn(entry.header(), entry.body());
            }
        } catch (RuntimeException e) {
            throw failed(new IOException("Cannot apply the transaction after " + Zxids.hex(appliedZxid()), e));
        }
    }

    /** Starts to persist what is appended. */
    public void flush() {
        var _ = submit(Flusher.Then.PERSIST);
    }

    /** Starts to fsync what is appended, whatever {@code forceSync} says. */
    public CompletableFuture<Boolean> force() {
        return submit(Flusher.Then.FORCE);
    }

    /** Fsyncs what has been handed to {@link #flush}. Any thread may call this. */
    public CompletableFuture<Boolean> forceFlushed() {
        return flusher.forceSubmitted();
    }

    /** Starts and publishes periodic snapshots. */
    public void committed(long zxid) {
        database.tree().forgetAclChanges(zxid);
        if (snapshotter.advance(zxid)) {
            snapshotter.start(database.tree(), submit(Flusher.Then.ROLL));
            snapshotter.advance(zxid);
        }
    }

    /** Has {@link #committed} start a snapshot. The result says whether it was published before the role ended. */
    public CompletableFuture<Boolean> requestSnapshot() {
        return snapshotter.request();
    }

    /** Makes the tree, the log and the disk agree, as they must before this server votes. */
    public void settle() {
        CompletableFuture<Boolean> forced = force();
        snapshotter.abort();
        applyThrough(lastZxid);
        forced.join();
    }

    /**
     * Removes what is above the zxid.
     *
     * @return false, with nothing changed, if a snapshot holds more than that
     */
    public boolean truncate(long zxid) {
        if (zxid >= lastZxid) {
            return true;
        }
        snapshotter.abort();
        try {
            if (dirs.list(DataDirs.SNAPSHOT).higherKey(zxid) != null) {
                return false;
            }
            unload();
            LogTrimmer.removeAbove(dirs, zxid);
            load();
            return true;
        } catch (IOException | RuntimeException e) {
            throw failed(new IOException("Cannot cut history back to " + Zxids.hex(zxid) + ": " + e, e));
        }
    }

    /**
     * Replaces everything with a snapshot from the leader.
     *
     * @throws IOException if it cannot be read to its end, in which case the old history stands
     */
    public void install(long zxid, InputArchive leader) throws IOException {
        unload();
        Tree received;
        try {
            received = SnapshotFiles.readBody(leader, zxid);
        } catch (IOException e) {
            try {
                load();
            } catch (IOException | RuntimeException reload) {
                throw failed(new IOException("Cannot load the old history again: " + reload, reload));
            }
            throw e;
        }
        try {
            snapshots.save(received, DataDirs.INSTALL);
            snapshots.finishInstall();
        } catch (IOException | RuntimeException e) {
            throw failed(new IOException("Cannot write the leader's snapshot to " + dirs.snapshots() + ": " + e, e));
        }
        adopt(new Recovery.Result(received, new History(), 0, 0));
    }

    public void close() {
        snapshotter.abort();
        submit(Flusher.Then.STOP).join();
    }

    /** Lets go of the tree first, so that the heap need not hold two. */
    private void unload() {
        close();
        unapplied.clear();
        database.setTree(new Tree());
    }

    private void load() throws IOException {
        adopt(Recovery.run(dirs));
    }

    private void adopt(Recovery.Result loaded) {
        database.setTree(loaded.tree());
        history = loaded.history();
        lastZxid = loaded.tree().lastProcessedZxid;
        appendedBytes = 0;
        flusher = new Flusher(dirs, history, lastZxid, listener);
        snapshotter.restartCount();
        snapshotter.count(loaded.entries(), loaded.bytes());
    }

    private CompletableFuture<Boolean> submit(Flusher.Then then) {
        List<LogEntry> entries = unflushed;
        unflushed = new ArrayList<>();
        return flusher.submit(entries, then);
    }

    private UncheckedIOException failed(IOException cause) {
        listener.failed(cause);
        return new UncheckedIOException(cause);
    }
}
