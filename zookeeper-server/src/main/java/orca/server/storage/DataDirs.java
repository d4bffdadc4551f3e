package orca.server.storage;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.persistence.Util;

/** A server's two {@code version-2} directories, which may be one, and the names of the files in them. */
public record DataDirs(Path snapshots, Path logs) {
    static final String LOG = "log";
    static final String SNAPSHOT = "snapshot";
    /** A whole snapshot from the leader, which is to replace every other snapshot and log. */
    static final String INSTALL = "install";

    public static DataDirs of(FileTxnSnapLog upstream) {
        return new DataDirs(upstream.getSnapDir().toPath(), upstream.getDataDir().toPath());
    }

    /** Makes a file's content, or a directory's entries, durable. */
    public static void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    Path file(String kind, long zxid) {
        return directory(kind).resolve(kind + "." + Long.toHexString(zxid));
    }

    /** The files of one kind, by the zxid in their name. */
    NavigableMap<Long, Path> list(String kind) throws IOException {
        return list(kind, "");
    }

    /** The files of one kind whose name goes on after the zxid. */
    NavigableMap<Long, Path> list(String kind, String suffix) throws IOException {
        NavigableMap<Long, Path> found = new TreeMap<>();
        try (Stream<Path> files = Files.list(directory(kind))) {
            files.filter(file -> file.toString().endsWith(suffix)).forEach(file -> {
                String name = file.getFileName().toString();
                found.put(Util.getZxidFromName(name.substring(0, name.length() - suffix.length()), kind), file);
            });
        }
        found.remove(-1L);
        return found;
    }

    /** The log files that may hold a transaction above the zxid. */
    NavigableMap<Long, Path> logsAfter(long zxid) throws IOException {
        NavigableMap<Long, Path> all = list(LOG);
        Long first = all.floorKey(zxid + 1);
        return first == null ? all : all.tailMap(first, true);
    }

    /** Named so that neither a purge nor a loader takes it for a snapshot. */
    Path unfinishedSnapshot() {
        return snapshots.resolve("unfinished-snapshot");
    }

    Path syncPoint() {
        return logs.resolve("syncPoint");
    }

    /** Makes both directories durable, and the entries that lead to them. */
    void forceAll() throws IOException {
        for (Path directory : new LinkedHashSet<>(List.of(snapshots, logs))) {
            force(directory);
            for (Path up = directory.toAbsolutePath().getParent(); up != null; up = up.getParent()) {
                // This server cannot have made an entry in a directory that it may not write.
                if (!Files.isWritable(up) || !Files.isReadable(up)) {
                    break;
                }
                force(up);
            }
        }
    }

    private Path directory(String kind) {
        return kind.equals(LOG) ? logs : snapshots;
    }
}
