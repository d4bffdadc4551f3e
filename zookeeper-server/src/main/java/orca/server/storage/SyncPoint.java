package orca.server.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/**
 * A note of a zxid that the log once held on disk. A log that ends below it has been damaged, not torn by a crash.
 * The note may lag or be lost, so it needs no fsync until it is lowered.
 */
final class SyncPoint {
    private static final int BYTES = 2 * Long.BYTES;

    private SyncPoint() {}

    /** The zxid, or 0 if there is no intact note. */
    static long read(DataDirs dirs) throws IOException {
        if (!Files.exists(dirs.syncPoint()) || Files.size(dirs.syncPoint()) != BYTES) {
            return 0;
        }
        ByteBuffer note = ByteBuffer.wrap(Files.readAllBytes(dirs.syncPoint()));
        long zxid = note.getLong();
        return note.getLong() == ~zxid ? zxid : 0;
    }

    static void write(DataDirs dirs, long zxid) throws IOException {
        try (FileChannel file =
                FileChannel.open(dirs.syncPoint(), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            file.write(ByteBuffer.allocate(BYTES).putLong(zxid).putLong(~zxid).flip());
        }
    }

    /** Withdraws the note before history is removed on purpose. */
    static void withdraw(DataDirs dirs) throws IOException {
        Files.deleteIfExists(dirs.syncPoint());
        DataDirs.force(dirs.logs());
    }
}
