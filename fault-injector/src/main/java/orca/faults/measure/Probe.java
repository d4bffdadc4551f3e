package orca.faults.measure;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import orca.faults.ensemble.Server;
import org.jspecify.annotations.Nullable;

/** Repeats one request on one server about every millisecond, on a thread of its own, and times each. */
final class Probe {
    record Sample(long sentNanos, long answeredNanos, int version) {}

    interface Request {
        /** Returns the version of the node. */
        int send(WireSession session) throws IOException;
    }

    private final List<Sample> samples = new ArrayList<>();
    private final Thread thread;
    private volatile boolean stopping;
    private @Nullable IOException failure;

    private Probe(WireSession session, Request untimed, Request timed) {
        thread = new Thread(() -> {
            try (session) {
                while (!stopping) {
                    untimed.send(session);
                    long sentNanos = System.nanoTime();
                    int version = timed.send(session);
                    samples.add(new Sample(sentNanos, System.nanoTime(), version));
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
                }
            } catch (IOException e) {
                failure = e;
            }
        }, "probe");
        thread.setDaemon(true);
    }

    static Probe start(Server server, Request timed) throws IOException {
        return start(server, session -> 0, timed);
    }

    static Probe start(Server server, Request untimed, Request timed) throws IOException {
        var probe = new Probe(new WireSession(server), untimed, timed);
        probe.thread.start();
        return probe;
    }

    /** Stops, and returns the longest time that a request took of those answered after the given moment. */
    long longestNanosSince(long momentNanos) throws IOException, InterruptedException {
        stopping = true;
        thread.join();
        if (failure != null) {
            throw new IOException("A server that should have kept serving dropped its client", failure);
        }
        return samples.stream().filter(sample -> sample.answeredNanos - momentNanos > 0)
                .mapToLong(sample -> sample.answeredNanos - sample.sentNanos).max()
                .orElseThrow(() -> new IOException("No request was answered"));
    }

    /** Waits for the connection to be lost, and returns what was answered until then. */
    List<Sample> untilDisconnected() throws InterruptedException {
        thread.join();
        return samples;
    }
}
