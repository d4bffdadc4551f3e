package orca.server.storage;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shortens the log, durably, and so that a crash halfway leaves a prefix of it. */
final class LogTrimmer {
    private static final Logger LOG = LoggerFactory.getLogger(LogTrimmer.class);

    private LogTrimmer() {}

    /** Removes every transaction above the zxid. */
    static void removeAbove(DataDirs dirs, long zxid) throws IOException {
        SyncPoint.withdraw(dirs);
        for (Map.Entry<Long, Path> log : dirs.list(DataDirs.LOG).descendingMap().entrySet()) {
            if (log.getKey() > zxid) {
                delete(dirs, log.getValue());
            } else {
                cut(dirs, log.getValue(), offsetAfter(log.getValue(), zxid));
                return;
            }
        }
    }

    /** Ends a file at the offset. If no record remains the file goes, since its name is that of its first one. */
    static void cut(DataDirs dirs, Path file, long offset) throws IOException {
        if (offset <= LogReader.HEADER_BYTES) {
            LOG.warn("Dropping {}, which holds no transaction", file);
            delete(dirs, file);
            return;
        }
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.truncate(offset);
            channel.force(true);
        }
    }

    private static long offsetAfter(Path file, long zxid) throws IOException {
        try (LogReader reader = new LogReader(file, LogReader.HEADER_BYTES)) {
            long offset = reader.offset();
            for (byte[] txn = reader.next(); txn != null && LogEntry.zxidOf(txn) <= zxid; txn = reader.next()) {
                offset = reader.offset();
            }
            return offset;
        }
    }

    private static void delete(DataDirs dirs, Path file) throws IOException {
        Files.delete(file);
        DataDirs.force(dirs.logs());
    }
}
