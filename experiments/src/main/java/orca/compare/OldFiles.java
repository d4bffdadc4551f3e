package orca.compare;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Does the work of ZooKeeper's autopurge, which runs hourly at best: a trial can log gigabytes a minute. */
final class OldFiles {
    private static final int SNAPSHOTS_KEPT = 3;

    private OldFiles() {}

    /** Keeps the newest snapshots, and every log that a start from the oldest of them would read. */
    static void purge(Path dataDirectory) throws IOException {
        NavigableMap<Long, Path> snapshots = byZxid(dataDirectory, "snapshot.");
        if (snapshots.size() < SNAPSHOTS_KEPT) {
            return;
        }
        long oldestKept = List.copyOf(snapshots.keySet()).get(snapshots.size() - SNAPSHOTS_KEPT);
        NavigableMap<Long, Path> logs = byZxid(dataDirectory, "log.").headMap(oldestKept, true);
        logs.pollLastEntry();
        for (Path file : Stream.concat(snapshots.headMap(oldestKept).values().stream(), logs.values().stream())
                .toList()) {
            Files.deleteIfExists(file);
        }
    }

    private static NavigableMap<Long, Path> byZxid(Path dataDirectory, String prefix) throws IOException {
        var found = new TreeMap<Long, Path>();
        try (var files = Files.newDirectoryStream(dataDirectory.resolve("version-2"), prefix + "*")) {
            for (Path file : files) {
                String zxid = file.getFileName().toString().substring(prefix.length());
                if (zxid.matches("[0-9a-f]{1,15}")) {
                    found.put(Long.parseLong(zxid, 16), file);
                }
            }
        }
        return found;
    }
}
