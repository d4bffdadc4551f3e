package orca.load;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.zookeeper.ZooKeeper;

/** One spell of load. Each of a session's lanes starts its next operation when the last is answered. */
public final class ClosedLoop {
    /** Enough that sessions seldom meet at one, without a histogram for each of a thousand. */
    private static final int TALLIES = 16;

    private final Operation operation;
    private final long deadlineNanos;
    private final CountDownLatch lanesRunning;

    private ClosedLoop(Operation operation, Duration duration, int lanes) {
        this.operation = operation;
        deadlineNanos = System.nanoTime() + duration.toNanos();
        lanesRunning = new CountDownLatch(lanes);
    }

    /** Returns once the time is up and every operation that was started has been answered. */
    public static Tally run(Sessions sessions, Operation operation, int inFlight, Duration duration)
            throws InterruptedException {
        List<Tally> tallies = Stream.generate(Tally::new).limit(Math.min(TALLIES, sessions.size())).toList();
        int lanes = sessions.size() * inFlight;
        var loop = new ClosedLoop(operation, duration, lanes);
        for (int lane = 0; lane < lanes; lane++) {
            loop.new Lane(sessions.get(lane), tallies.get(lane % sessions.size() % TALLIES)).start();
        }
        Sessions.await(loop.lanesRunning, duration, "calls had no answer");
        var total = new Tally();
        tallies.forEach(total::add);
        return total;
    }

    /** For calls that block: a thread repeats each. An exception counts as an error, and ends its lane. */
    public static Tally runBlocking(List<Callable<Outcome>> lanes, Duration duration) throws InterruptedException {
        var tally = new Tally();
        var running = new CountDownLatch(lanes.size());
        long deadlineNanos = System.nanoTime() + duration.toNanos();
        for (Callable<Outcome> lane : lanes) {
            var thread = new Thread(() -> {
                try {
                    do {
                        long startNanos = System.nanoTime();
                        tally.record(lane.call(), System.nanoTime() - startNanos);
                    } while (System.nanoTime() - deadlineNanos < 0);
                } catch (Exception e) {
                    tally.record(new Outcome(e.toString(), true), 0);
                }
                running.countDown();
            }, "load");
            thread.setDaemon(true);
            thread.start();
        }
        Sessions.await(running, duration, "calls had no answer");
        return tally;
    }

    private final class Lane implements Consumer<Outcome> {
        private final ZooKeeper session;
        private final Tally tally;
        private long startNanos;

        Lane(ZooKeeper session, Tally tally) {
            this.session = session;
            this.tally = tally;
        }

        void start() {
            startNanos = System.nanoTime();
            operation.start(session, this);
        }

        @Override
        public void accept(Outcome outcome) {
            long nowNanos = System.nanoTime();
            tally.record(outcome, nowNanos - startNanos);
            if (nowNanos - deadlineNanos < 0 && !outcome.endsSession()) {
                start();
            } else {
                lanesRunning.countDown();
            }
        }
    }
}
