package orca.server.storage;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that writes and fsyncs the log. Whatever queues up during one fsync shares the next. */
final class Flusher {
    private static final Logger LOG = LoggerFactory.getLogger(Flusher.class);
    private static final long SYNC_POINT_EVERY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** What happens after a job's entries are appended. */
    enum Then {
        /** An fsync, unless forceSync is off. */
        PERSIST,
        /** An fsync in any case. */
        FORCE,
        /** The file is closed, durably. */
        ROLL,
        /** As {@link #ROLL}, and the thread ends. */
        STOP
    }

    private record Job(List<LogEntry> entries, Then then, CompletableFuture<Boolean> done) {}

    private final BlockingQueue<Job> jobs = new LinkedBlockingQueue<>();
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private final DataDirs dirs;
    private final LogWriter writer;
    private final Store.Listener listener;
    private final long slowMillis =
            Long.getLong("zookeeper.fsync.warningthresholdms", Long.getLong("fsync.warningthresholdms", 1000));

    private volatile long persistedZxid;
    private volatile long persistedBytes;
    private volatile boolean forceSync = true;
    private long writtenBytes;
    private long forcedZxid;
    private long notedZxid;
    private long notedAtNanos = System.nanoTime();

    Flusher(DataDirs dirs, History history, long lastZxid, Store.Listener listener) {
        this.dirs = dirs;
        this.listener = listener;
        writer = new LogWriter(dirs, history, lastZxid);
        persistedZxid = lastZxid;
        Thread thread = new Thread(this::run, "orca-log");
        thread.setDaemon(true);
        thread.start();
    }

    CompletableFuture<Boolean> submit(List<LogEntry> entries, Then then) {
        Job job = new Job(entries, then, new CompletableFuture<>());
        jobs.add(job);
        if (stopped.isDone()) {
            refuseJobs();
        }
        return job.done();
    }

    /** Completes once all that was submitted is on disk, even if this flusher is being stopped. */
    CompletableFuture<Boolean> forceSubmitted() {
        return stopped.applyToEither(submit(List.of(), Then.FORCE), done -> done);
    }

    long persistedZxid() {
        return persistedZxid;
    }

    long persistedBytes() {
        return persistedBytes;
    }

    void setForceSync(boolean value) {
        forceSync = value;
    }

    private void run() {
        List<Job> batch = new ArrayList<>();
        try {
            boolean running = true;
            while (running) {
                Job first = forcedZxid > notedZxid ? jobs.poll(SYNC_POINT_EVERY_NANOS, TimeUnit.NANOSECONDS)
                        : jobs.take();
                if (first == null) {
                    noteSyncPoint();
                    continue;
                }
                batch.add(first);
                jobs.drainTo(batch);
                running = persist(batch);
                batch.forEach(job -> job.done().complete(true));
                batch.clear();
                if (running && System.nanoTime() - notedAtNanos > SYNC_POINT_EVERY_NANOS) {
                    noteSyncPoint();
                }
            }
            stopped.complete(true);
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            listener.failed(new IOException("Cannot write the log in " + dirs.logs() + ": " + e, e));
            stopped.completeExceptionally(e);
            jobs.addAll(batch);
        }
        refuseJobs();
    }

    /** An embedded server's process outlives its log, and no thread of it may be left waiting. */
    private void refuseJobs() {
        for (Job job = jobs.poll(); job != null; job = jobs.poll()) {
            job.done().completeExceptionally(new IOException("The log in " + dirs.logs() + " is closed"));
        }
    }

    /** Returns whether to carry on. */
    private boolean persist(List<Job> batch) throws IOException {
        Then most = Then.PERSIST;
        for (Job job : batch) {
            for (LogEntry entry : job.entries()) {
                writer.append(entry);
                writtenBytes += entry.bytes().length;
            }
            if (job.then().compareTo(Then.ROLL) >= 0) {
                writer.roll();
            }
            most = job.then().compareTo(most) > 0 ? job.then() : most;
        }
        writer.write();
        if (forceSync || most != Then.PERSIST) {
            force();
        }
        persistedBytes = writtenBytes;
        persistedZxid = writer.lastZxid();
        listener.persisted();
        if (most != Then.PERSIST) {
            noteSyncPoint();
        }
        return most != Then.STOP;
    }

    private void force() throws IOException {
        long startNanos = System.nanoTime();
        writer.force();
        forcedZxid = writer.lastZxid();
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
        if (millis > slowMillis) {
            LOG.warn("An fsync of the log in {} took {} ms", dirs.logs(), millis);
            listener.slowFsync();
        }
    }

    private void noteSyncPoint() throws IOException {
        if (forcedZxid > notedZxid) {
            SyncPoint.write(dirs, forcedZxid);
            notedZxid = forcedZxid;
            notedAtNanos = System.nanoTime();
        }
    }
}
