package orca.server.storage;

import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import orca.cad.Zxids;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a snapshot every {@code snapCount} transactions or so, in the background. Unless that key is set, it also waits
 * for as many bytes of log as the last snapshot had, so that a write's share of the cost does not grow with the tree.
 */
final class Snapshotter {
    private static final Logger LOG = LoggerFactory.getLogger(Snapshotter.class);
    /** Bounds the replay at a start when values are large. */
    private static final long MAX_LOG_BYTES = 4L << 30;

    private record Job(TreeImage image, CompletableFuture<Boolean> committed, CompletableFuture<Boolean> done) {}

    private final SnapshotFiles files;
    private final Store.Listener listener;
    private final int snapCount = ZooKeeperServer.getSnapCount();

    private final boolean waitsForBytes = System.getProperty("zookeeper.snapCount") == null;
    private @Nullable Job job;
    /** Completes with the outcome of the next job, which has been asked for. */
    private @Nullable CompletableFuture<Boolean> requested;
    private long entriesLeft;
    private long logBytes;
    /** 0 until this process has published one, and while the next is being written. */
    private volatile long snapshotBytes;

    Snapshotter(SnapshotFiles files, Store.Listener listener) {
        this.files = files;
        this.listener = listener;
        restartCount();
    }

    /** Randomized, so that the servers of an ensemble do not all take theirs at once. */
    void restartCount() {
        entriesLeft = snapCount / 2L + ThreadLocalRandom.current().nextInt(snapCount / 2) + 1;
        logBytes = 0;
        snapshotBytes = 0;
    }

    void count(long entries, long bytes) {
        entriesLeft -= entries;
        logBytes += bytes;
    }

    /** Makes the next snapshot due. The result says whether it was published. */
    CompletableFuture<Boolean> request() {
        if (job != null) {
            // Has the owner look again once the way is clear.
            var _ = job.done().thenRun(listener::persisted);
        }
        if (requested == null) {
            requested = new CompletableFuture<>();
        }
        return requested;
    }

    /** Lets a finished snapshot be published if it is committed, and says whether the next one is due. */
    boolean advance(long committedZxid) {
        if (job != null && committedZxid >= job.image().zxid()) {
            job.committed().complete(true);
        }
        if (job != null && job.done().isDone()) {
            job = null;
        }
        boolean counted = entriesLeft <= 0 && (!waitsForBytes || logBytes >= snapshotBytes);
        return job == null && (requested != null || counted || logBytes >= MAX_LOG_BYTES);
    }

    /** Starts a snapshot, which is published once it is committed and {@code logged} has completed. */
    void start(Tree tree, CompletableFuture<Boolean> logged) {
        restartCount();
        Job started = new Job(TreeImage.take(tree), new CompletableFuture<>(),
                requested == null ? new CompletableFuture<>() : requested);
        job = started;
        requested = null;
        Thread thread = new Thread(() -> write(started, logged), "orca-snapshot");
        thread.setDaemon(true);
        thread.start();
    }

    /** Gives up a snapshot that is under way, since the next leader may not have all of it. */
    void abort() {
        if (requested != null) {
            requested.complete(false);
            requested = null;
        }
        if (job != null) {
            job.image().close();
            job.committed().cancel(false);
            if (!job.done().join()) {
                entriesLeft = 0;
            }
            job = null;
        }
    }

    private void write(Job started, CompletableFuture<Boolean> logged) {
        long zxid = started.image().zxid();
        try {
            long bytes;
            try (TreeImage image = started.image()) {
                bytes = files.prepare(image);
            }
            logged.join();
            started.committed().join();
            files.publish(DataDirs.SNAPSHOT, zxid);
            snapshotBytes = bytes;
            LOG.info("Took a snapshot at {}", Zxids.hex(zxid));
            started.done().complete(true);
        } catch (CancellationException e) {
            started.done().complete(false);
        } catch (IOException | RuntimeException | Error e) {
            listener.failed(new IOException("Cannot write the snapshot at " + Zxids.hex(zxid) + ": " + e, e));
            started.done().complete(false);
        }
    }
}
