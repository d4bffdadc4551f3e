package orca.faults.machine;

import static java.nio.file.StandardOpenOption.APPEND;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import orca.faults.ensemble.Commands;
import org.apache.commons.io.file.PathUtils;

/** A real ext4 file system of its own, on a loop device that the kernel frees when it is unmounted. Needs root. */
final class LoopDisk implements Disk {
    private static final long SIZE_BYTES = 512L << 20;
    private static final int BLOCK_BYTES = 4_096;
    /** Room for the ballast's own extent tree, which is then filled block by block. */
    private static final long SLACK_BYTES = 64L * BLOCK_BYTES;
    /** EXT4_IOC_SHUTDOWN with EXT4_GOING_FLAGS_NOLOGFLUSH. Perl makes the ioctl, so this needs no native access. */
    private static final String SHUTDOWN =
            "open(my $d, '<', $ARGV[0]) or die $!; my $f = pack('L', 2); ioctl($d, 0x8004587D, $f) or die $!";

    private final Path mountPoint;
    private final Path image;
    private final Path ballast;

    LoopDisk(Path dataDirectory) throws IOException {
        mountPoint = Files.createDirectories(dataDirectory).toRealPath();
        image = imageOf(mountPoint);
        ballast = mountPoint.resolve("ballast");
        try (var file = new RandomAccessFile(Files.createFile(image).toFile(), "rw")) {
            file.setLength(SIZE_BYTES);
        }
        Commands.run("mkfs.ext4", "-q", "-m", "0", "-b", String.valueOf(BLOCK_BYTES), "-E", "lazy_journal_init=1",
                image.toString());
        mount();
    }

    /** Unmounts the disk at this directory, if a loop disk is there. */
    static void release(Path dataDirectory) throws IOException {
        if (Files.exists(imageOf(dataDirectory)) && isMounted(dataDirectory)) {
            Commands.run("umount", dataDirectory.toString());
        }
    }

    @Override
    public void cutPower() throws IOException {
        // On any other file system the shutdown would take the whole machine's disk away.
        if (!isMounted(mountPoint)) {
            throw new IOException(mountPoint + " is no longer mounted");
        }
        Commands.run("perl", "-e", SHUTDOWN, mountPoint.toString());
        release(mountPoint);
        mount();
    }

    @Override
    public void writeBack() {
        Commands.run("sync", "-f", mountPoint.toString());
    }

    @Override
    public void setFull(boolean full) throws IOException {
        if (!full) {
            Files.deleteIfExists(ballast);
        } else if (!Files.exists(ballast) && isMounted(mountPoint)) {
            fill();
        }
    }

    @Override
    public void close() throws IOException {
        Path copy = mountPoint.resolveSibling("data-copy");
        try {
            setFull(false);
            PathUtils.copyDirectory(mountPoint, copy);
        } finally {
            release(mountPoint);
        }
        Files.delete(mountPoint);
        Files.move(copy, mountPoint);
        Files.delete(image);
    }

    private void fill() throws IOException {
        Files.createFile(ballast);
        // Fails if the server takes the last blocks first, which serves just as well.
        long bytes = Math.max(1, Files.getFileStore(mountPoint).getUsableSpace() - SLACK_BYTES);
        Commands.run("sh", "-c", "fallocate -l \"$1\" \"$2\" || test -s \"$2\"", "sh", String.valueOf(bytes),
                ballast.toString());
        try (var out = Files.newOutputStream(ballast, APPEND)) {
            for (long written = 0; written < SIZE_BYTES; written += BLOCK_BYTES) {
                out.write(new byte[BLOCK_BYTES]);
            }
        } catch (IOException noSpaceLeft) {
            // As intended.
        }
    }

    private void mount() {
        Commands.run("mount", "-t", "ext4", "-o", "loop,noinit_itable", image.toString(), mountPoint.toString());
    }

    private static Path imageOf(Path dataDirectory) {
        return dataDirectory.resolveSibling("disk.img");
    }

    private static boolean isMounted(Path directory) throws IOException {
        return Files.exists(directory) && !Files.getAttribute(directory, "unix:dev")
                .equals(Files.getAttribute(directory.resolve(".."), "unix:dev"));
    }
}
