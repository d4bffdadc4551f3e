package orca.faults.workload;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import orca.faults.ensemble.Server;
import orca.faults.history.Kind;
import orca.faults.history.Outcome;
import orca.faults.history.Recorder;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;

/** A thread that practises one habit, and opens a new session whenever its last one has expired. */
final class Client {
    /** Where a client may connect, and the mean of its pauses. */
    record Manner(List<Server> servers, Duration pause, RandomGenerator random) {}

    private final String name;
    private final Habit habit;
    private final Manner manner;
    private final Recorder recorder;
    private final Thread thread;
    private volatile @Nullable Session session;
    private volatile boolean stopping;

    Client(String name, Habit habit, Manner manner, Recorder recorder) {
        this.name = name;
        this.habit = habit;
        this.manner = manner;
        this.recorder = recorder;
        thread = new Thread(this::run, name);
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    boolean isConnected() {
        Session current = session;
        return current != null && current.isConnected();
    }

    void askToStop() {
        stopping = true;
    }

    /** Returns false if the client had to be interrupted, because it was still waiting for an answer. */
    boolean awaitStop(long deadlineNanos) throws InterruptedException {
        TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
        boolean stopped = !thread.isAlive();
        while (thread.isAlive()) {
            thread.interrupt();
            thread.join(100);
        }
        return stopped;
    }

    void fail(String reason) {
        recorder.end(recorder.begin(name, Kind.SERVICE, "").value(reason), Outcome.FAILED);
    }

    private void run() {
        try {
            while (!stopping) {
                var current = new Session(name, manner.servers(), manner.random().nextLong(), recorder);
                session = current;
                try {
                    use(current);
                } finally {
                    current.close();
                }
            }
        } catch (InterruptedException stuck) {
            // Whoever interrupted reports it.
        } catch (IOException | ExecutionException | RuntimeException e) {
            fail("The client failed: " + e);
        }
    }

    private void use(Session current) throws InterruptedException, ExecutionException {
        while (!stopping && current.isAlive()) {
            TimeUnit.NANOSECONDS.sleep(manner.random().nextLong(2 * manner.pause().toNanos() + 1));
            try {
                if (current.isConnected()) {
                    habit.step(current);
                }
            } catch (KeeperException e) {
                recorder.end(current.begin(Kind.RECIPE, Tree.LOCK).error(e.code().name()), Outcome.UNKNOWN);
            }
        }
    }
}
