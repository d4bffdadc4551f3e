package orca.server.storage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import orca.cad.Zxids;
import orca.server.peer.Packets;
import org.apache.zookeeper.KeeperException.Code;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rebuilds the tree from the newest intact snapshot and the log, repairs what a crash tore, and refuses the rest. */
final class Recovery {
    private static final Logger LOG = LoggerFactory.getLogger(Recovery.class);

    /** What was loaded. All of it is on disk. */
    record Result(Tree tree, History history, long entries, long bytes) {}

    /** Where the intact records of a log file end. */
    private record End(Path file, long offset) {}

    private final DataDirs dirs;
    private History history = new History();
    /** Snapshots that cannot be read. The log has to make up for each. */
    private final NavigableMap<Long, Path> unreadable = new TreeMap<>();
    private Tree tree = new Tree();
    private boolean hasSnapshot;
    private long entries;
    private long bytes;

    private Recovery(DataDirs dirs) {
        this.dirs = dirs;
    }

    static Result run(DataDirs dirs) throws IOException {
        return new Recovery(dirs).run();
    }

    private Result run() throws IOException {
        // After a mere process crash, names and content may be in the page cache only.
        dirs.forceAll();
        SnapshotFiles snapshots = new SnapshotFiles(dirs);
        snapshots.finishInstall();
        Files.deleteIfExists(dirs.unfinishedSnapshot());
        hasSnapshot = loadSnapshot();
        skipCompressedSnapshots();

        NavigableMap<Long, Path> logs = dirs.logsAfter(tree.lastProcessedZxid);
        Deque<End> newestFirst = new ArrayDeque<>();
        for (Map.Entry<Long, Path> log : logs.entrySet()) {
            newestFirst.push(new End(log.getValue(), replay(log.getValue(), logs.higherKey(log.getKey()))));
        }
        requireComplete(newestFirst.isEmpty() ? new End(dirs.logs(), 0) : newestFirst.element());
        for (End end : newestFirst) {
            LogTrimmer.cut(dirs, end.file(), end.offset());
            if (end.offset() > LogReader.HEADER_BYTES) {
                break;
            }
        }
        if (!hasSnapshot) {
            // ZooKeeper 3.5 and later refuse a directory that has logs but no snapshot.
            snapshots.save(tree, DataDirs.SNAPSHOT);
        }
        LOG.info("Loaded {} znodes at {}, replaying {} transactions", tree.getNodeCount(),
                Zxids.hex(tree.lastProcessedZxid), entries);
        return new Result(tree, history, entries, bytes);
    }

    private boolean loadSnapshot() throws IOException {
        for (Map.Entry<Long, Path> snapshot : dirs.list(DataDirs.SNAPSHOT).descendingMap().entrySet()) {
            try {
                tree = SnapshotFiles.read(snapshot.getValue(), snapshot.getKey());
            } catch (IOException e) {
                LOG.warn("Skipping the unreadable snapshot {}: {}", snapshot.getValue(), e.toString());
                unreadable.put(snapshot.getKey(), snapshot.getValue());
                continue;
            }
            DataDirs.force(snapshot.getValue());
            return true;
        }
        return false;
    }

    /** ZooKeeper 3.6 and later can write these. To overlook one could mean serving only the end of a history. */
    private void skipCompressedSnapshots() throws IOException {
        for (String suffix : List.of(".gz", ".snappy")) {
            dirs.list(DataDirs.SNAPSHOT, suffix).tailMap(tree.lastProcessedZxid, false).forEach((zxid, file) -> {
                LOG.warn("Skipping the compressed snapshot {}; to use it, unpack it and drop the suffix", file);
                unreadable.put(zxid, file);
            });
        }
    }

    /** Applies one file, and returns where its intact records end. */
    private long replay(Path file, @Nullable Long nextFileZxid) throws IOException {
        long offset;
        try (LogReader reader = new LogReader(file, 0)) {
            long before = reader.readHeader();
            offset = reader.offset();
            if (before > tree.lastProcessedZxid && Zxids.counter(before) != 0) {
                throw gap(file, 0, before + 1);
            }
            for (byte[] txn = before < 0 ? null : reader.next(); txn != null; txn = reader.next()) {
                if (LogEntry.zxidOf(txn) > tree.lastProcessedZxid) {
                    apply(txn, file, offset);
                } else if (entries > 0) {
                    // Stock ZooKeeper can log a transaction twice. No learner is to be sent the repeat.
                    history = new History();
                }
                offset = reader.offset();
            }
        }
        // Stock ZooKeeper leaves a torn tail in place and starts a new file, which then has to follow on.
        LogTail tail = LogTail.of(file, offset);
        boolean nothingMissing = nextFileZxid != null && nextFileZxid == tree.lastProcessedZxid + 1;
        if (tail == LogTail.DAMAGED && !nothingMissing) {
            throw new DamagedDataException(file, offset, "the record after " + Zxids.hex(tree.lastProcessedZxid)
                    + " is corrupt");
        }
        if (tail != LogTail.CLEAN) {
            LOG.warn("{} has a torn write at offset {}", file, offset);
        }
        DataDirs.force(file);
        return offset;
    }

    private void apply(byte[] txn, Path file, long offset) throws IOException {
        long previous = tree.lastProcessedZxid;
        long zxid = LogEntry.zxidOf(txn);
        if (!Zxids.follows(previous, zxid)) {
            throw gap(file, offset, zxid);
        }
        LogEntry entry;
        try {
            entry = LogEntry.parse(txn);
        } catch (IOException e) {
            throw new DamagedDataException(file, offset, "transaction " + Zxids.hex(zxid)
                    + " is not in ZooKeeper 3.4's format (" + e.getMessage() + ")");
        }
        // Only a snapshot can be ahead of the log. Without one, the log must have been purged of its beginning.
        if (tree.processTxn(entry.header(), entry.body()).err == Code.NONODE.intValue() && !hasSnapshot
                && !entry.isFailure()) {
            throw new DamagedDataException(file, offset, "transaction " + Zxids.hex(zxid)
                    + " changes a znode that no earlier one created, and there is no snapshot");
        }
        if (txn.length > Packets.MAX_TXN_BYTES) {
            // Stock ZooKeeper can log more than a peer would read.
            history = new History();
        } else {
            history.add(previous, file, offset, txn.length);
        }
        unreadable.remove(zxid);
        if (previous == 0 && zxid == Zxids.of(1, 1)) {
            // Stock names a leader's snapshot for the start of an epoch. Below any later one, the log may have a hole.
            unreadable.remove(Zxids.of(1, 0));
        }
        entries++;
        bytes += txn.length;
    }

    private void requireComplete(End end) throws IOException {
        unreadable.remove(0L);
        if (!unreadable.isEmpty()) {
            throw new DamagedDataException(unreadable.lastEntry().getValue(), 0,
                    "the snapshot is unreadable, and the log does not make up for it");
        }
        long synced = SyncPoint.read(dirs);
        if (synced > tree.lastProcessedZxid) {
            throw new DamagedDataException(end.file(), end.offset(), "history ends at "
                    + Zxids.hex(tree.lastProcessedZxid) + ", but " + dirs.syncPoint() + " shows that it reached "
                    + Zxids.hex(synced) + " (delete that file only if you went back to older data on purpose)");
        }
    }

    private DamagedDataException gap(Path file, long offset, long nextZxid) {
        return new DamagedDataException(file, offset, "transactions between " + Zxids.hex(tree.lastProcessedZxid)
                + " and " + Zxids.hex(nextZxid) + " are missing"
                + (unreadable.isEmpty() ? "" : ", and these snapshots are unreadable: " + unreadable.values()));
    }
}
