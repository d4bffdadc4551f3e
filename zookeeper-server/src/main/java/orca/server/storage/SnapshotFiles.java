package orca.server.storage;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.zip.Adler32;
import java.util.zip.CheckedOutputStream;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.InputArchive;
import org.apache.jute.OutputArchive;
import org.apache.zookeeper.server.persistence.FileHeader;
import org.apache.zookeeper.server.persistence.FileSnap;
import org.apache.zookeeper.server.util.SerializeUtils;

/** Reads, writes and replaces snapshot files. One that has a snapshot's name is whole and on disk. */
final class SnapshotFiles {
    private static final int VERSION = 2;
    private static final int BUFFER_BYTES = 1 << 18;
    /** A file ends with the checksum of all before it, and the string "/". */
    private static final int SEAL_BYTES = Long.BYTES + Integer.BYTES + 1;

    private final DataDirs dirs;

    SnapshotFiles(DataDirs dirs) {
        this.dirs = dirs;
    }

    /** Reads a snapshot's body, from a file or a peer. */
    static Tree readBody(InputArchive in, long zxid) throws IOException {
        Tree tree = new Tree();
        try {
            SerializeUtils.deserializeSnapshot(tree, in, tree.sessions);
        } catch (RuntimeException e) {
            throw new IOException("Malformed snapshot: " + e, e);
        }
        tree.lastProcessedZxid = zxid;
        return tree;
    }

    static Tree read(Path file, long zxid) throws IOException {
        try (SummedInput in = open(file)) {
            InputArchive archive = BinaryInputArchive.getArchive(in);
            FileHeader header = new FileHeader();
            header.deserialize(archive, "header");
            if (header.getMagic() != FileSnap.SNAP_MAGIC || header.getVersion() != VERSION) {
                throw new IOException("It has no snapshot header");
            }
            Tree tree = readBody(archive, zxid);
            if (!matchesChecksum(in)) {
                throw new IOException("Its checksum does not match");
            }
            return tree;
        }
    }

    /** Verifies the checksum, without the memory that loading the tree would take. */
    static boolean isIntact(Path file) throws IOException {
        long sealedBytes = Files.size(file) - SEAL_BYTES;
        try (SummedInput in = open(file)) {
            in.skipNBytes(Math.max(sealedBytes, 0));
            return sealedBytes > 0 && matchesChecksum(in);
        }
    }

    /** Writes an image to disk, under a name that means nothing until {@link #publish}. Returns its size. */
    long prepare(TreeImage image) throws IOException {
        try (FileChannel file = FileChannel.open(dirs.unfinishedSnapshot(), StandardOpenOption.CREATE,
                StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING)) {
            CheckedOutputStream checked = new CheckedOutputStream(new SteadyOutput(file), new Adler32());
            OutputStream out = new BufferedOutputStream(checked, BUFFER_BYTES);
            OutputArchive archive = BinaryOutputArchive.getArchive(out);
            new FileHeader(FileSnap.SNAP_MAGIC, VERSION, -1).serialize(archive, "header");
            image.writeTo(out);
            out.flush();
            archive.writeLong(checked.getChecksum().getValue(), "checksum");
            archive.writeString("/", "path");
            out.flush();
            file.force(true);
            return file.size();
        }
    }

    void publish(String kind, long zxid) throws IOException {
        rename(dirs.unfinishedSnapshot(), dirs.file(kind, zxid));
    }

    /** Writes a tree that nothing is changing. */
    void save(Tree tree, String kind) throws IOException {
        prepare(new TreeImage(tree));
        publish(kind, tree.lastProcessedZxid);
    }

    /**
     * If a snapshot from the leader is waiting, makes it the only history. The old files may hold writes that the
     * leader lacks, or end short of it. A crash at any point leaves work that the next call finishes.
     */
    void finishInstall() throws IOException {
        for (Map.Entry<Long, Path> install : dirs.list(DataDirs.INSTALL).entrySet()) {
            for (String kind : List.of(DataDirs.LOG, DataDirs.SNAPSHOT)) {
                for (Path old : dirs.list(kind).values()) {
                    // A purge may get there first.
                    Files.deleteIfExists(old);
                }
            }
            SyncPoint.withdraw(dirs);
            DataDirs.force(dirs.snapshots());
            rename(install.getValue(), dirs.file(DataDirs.SNAPSHOT, install.getKey()));
        }
    }

    private static SummedInput open(Path file) throws IOException {
        return new SummedInput(Files.newInputStream(file));
    }

    private static boolean matchesChecksum(SummedInput in) throws IOException {
        long checksum = in.checksum();
        return BinaryInputArchive.getArchive(in).readLong("checksum") == checksum;
    }

    private void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        DataDirs.force(dirs.snapshots());
    }
}
