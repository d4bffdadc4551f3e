package orca.server.storage;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a purge has to leave. Upstream counts snapshots by their names, whether or not they can be loaded. */
public final class Retention {
    private static final Logger LOG = LoggerFactory.getLogger(Retention.class);

    private Retention() {}

    /**
     * Takes out of a purge's list the newest intact snapshot and the logs that follow it, or every file with content
     * if no snapshot is intact. The list is made first, so this holds even if a server replaces its files meanwhile.
     */
    public static void spare(List<File> doomed, FileTxnSnapLog directories) {
        Set<Path> needed = doomed.isEmpty() ? Set.of() : needed(DataDirs.of(directories));
        if (doomed.removeIf(file -> needed.isEmpty() ? file.length() > 0 : needed.contains(file.toPath()))) {
            LOG.warn("The newest snapshots in {} are unreadable, so older files are kept", directories.getSnapDir());
        }
    }

    /** Empty if that cannot be told. */
    private static Set<Path> needed(DataDirs dirs) {
        try {
            for (Map.Entry<Long, Path> snapshot : dirs.list(DataDirs.SNAPSHOT).descendingMap().entrySet()) {
                if (SnapshotFiles.isIntact(snapshot.getValue())) {
                    Set<Path> needed = new HashSet<>(dirs.logsAfter(snapshot.getKey()).values());
                    needed.add(snapshot.getValue());
                    return Set.copyOf(needed);
                }
            }
        } catch (IOException e) {
            LOG.warn("Cannot tell which files in {} are needed: {}", dirs.snapshots(), e.toString());
        }
        return Set.of();
    }
}
