package orca.faults.ensemble;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** An ensemble's directory, locked against a second user. */
final class Home implements AutoCloseable {
    private final Path path;
    private final boolean temporary;
    private final FileChannel lock;

    Home(@Nullable Path given, int voters) {
        temporary = given == null;
        try {
            path = given == null ? Files.createTempDirectory("orca-") : given.toAbsolutePath();
            Files.createDirectories(path);
            lock = FileChannel.open(path.resolve("voters"), CREATE, READ, WRITE);
            try {
                claim(String.valueOf(voters));
            } catch (EnsembleException refused) {
                lock.close();
                throw refused;
            }
        } catch (IOException e) {
            throw new EnsembleException("Cannot use " + (given == null ? "a temporary directory" : given), e);
        }
    }

    private void claim(String voters) throws IOException {
        if (!tryLock()) {
            throw new EnsembleException(path + " is in use by another ensemble");
        }
        String before = new String(Channels.newInputStream(lock).readAllBytes(), UTF_8).strip();
        if (before.isEmpty()) {
            lock.write(UTF_8.encode(voters));
        } else if (!before.equals(voters)) {
            // Another number of voters could form a quorum that lacks the newest data, and overwrite it.
            throw new EnsembleException(path + " holds the data of " + before + " voters, not " + voters);
        }
    }

    private boolean tryLock() throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException heldHere) {
            return false;
        }
    }

    boolean isTemporary() {
        return temporary;
    }

    Path path() {
        return path;
    }

    @Override
    public void close() {
        try {
            lock.close();
            if (temporary) {
                PathUtils.deleteDirectory(path);
            }
        } catch (IOException e) {
            throw new EnsembleException("Cannot remove " + path, e);
        }
    }
}
