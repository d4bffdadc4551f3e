package orca.faults.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * What a directory tree would hold after a power cut, if the file system kept no more than POSIX promises: each file's
 * bytes as of its last fsync, and each directory's entries as of that directory's last fsync.
 *
 * <p>Files are known by inode, so they can be renamed. The image is itself files, so it outlives a killed process.
 */
public final class SyncedImage {
    private static final String SUBDIRECTORY = "directory";

    private final Path data;
    private final Path image;
    private final Map<Path, Long> newestPublished = new HashMap<>();
    private long captures;

    /** The state of one file or directory when an fsync of it began. */
    public final class Capture {
        private final Path record;
        private final byte[] bytes;
        private final long number = ++captures;

        private Capture(Path record, byte[] bytes) {
            this.record = record;
            this.bytes = bytes;
        }

        /** Call once the fsync has returned. */
        public void publish() throws IOException {
            synchronized (SyncedImage.this) {
                if (newestPublished.merge(record, number, Math::max) == number) {
                    Path incoming = image.resolve("incoming-" + ProcessHandle.current().pid());
                    Files.move(Files.write(incoming, bytes), record, ATOMIC_MOVE);
                }
            }
        }
    }

    /** Both are real paths of existing directories on one file system. */
    public SyncedImage(Path data, Path image) {
        this.data = data;
        this.image = image;
    }

    /** Null for anything outside the tracked tree. The path may be a link, such as one under {@code /proc}. */
    public synchronized @Nullable Capture capture(Path synced) throws IOException {
        while (true) {
            try {
                Path real = synced.toRealPath();
                if (!real.startsWith(data)) {
                    return null;
                }
                return Files.isDirectory(real) ? new Capture(listingOf(real), list(real))
                        : new Capture(contentOf(pin(real)), Files.readAllBytes(synced));
            } catch (NoSuchFileException movedMeanwhile) {
                if (!Files.exists(synced) || (Files.isSymbolicLink(synced)
                        && Files.readSymbolicLink(synced).toString().endsWith(" (deleted)"))) {
                    return null;
                }
            }
        }
    }

    /** Takes the whole tree, as it is now, to be on disk. */
    public void syncAll() throws IOException {
        try (var paths = Files.walk(data)) {
            for (Path path : paths.toList()) {
                Capture capture = capture(path);
                if (capture != null) {
                    capture.publish();
                }
            }
        }
    }

    /** Fills the tracked directory, which the caller has emptied, with what was synced. */
    public void restore() throws IOException {
        restore(data);
    }

    private void restore(Path directory) throws IOException {
        Files.createDirectories(directory);
        var entries = new Properties();
        if (Files.exists(listingOf(directory))) {
            try (var in = Files.newInputStream(listingOf(directory))) {
                entries.load(in);
            }
        }
        for (String name : entries.stringPropertyNames()) {
            String inode = entries.getProperty(name);
            if (SUBDIRECTORY.equals(inode)) {
                restore(directory.resolve(name));
            } else if (Files.exists(contentOf(inode))) {
                Files.copy(contentOf(inode), directory.resolve(name));
            } else {
                Files.createFile(directory.resolve(name));
            }
        }
    }

    private byte[] list(Path directory) throws IOException {
        var entries = new Properties();
        try (var children = Files.newDirectoryStream(directory)) {
            for (Path child : children) {
                entries.setProperty(child.getFileName().toString(),
                        Files.isDirectory(child) ? SUBDIRECTORY : pin(child));
            }
        }
        var bytes = new ByteArrayOutputStream();
        entries.store(bytes, null);
        return bytes.toByteArray();
    }

    /** Returns a file's inode number, after making a hard link that keeps any later file from reusing it. */
    private String pin(Path file) throws IOException {
        String inode = String.valueOf(Files.getAttribute(file, "unix:ino"));
        Path pin = image.resolve("pin-" + inode);
        if (!Files.exists(pin)) {
            Files.createLink(pin, file);
        }
        return inode;
    }

    private Path contentOf(String inode) {
        return image.resolve("content-" + inode);
    }

    private Path listingOf(Path directory) {
        return image.resolve("listing-" + URLEncoder.encode(data.relativize(directory).toString(), UTF_8));
    }
}
