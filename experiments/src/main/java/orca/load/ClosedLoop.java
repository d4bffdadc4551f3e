package orca.load;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One spell of load. Each of a client's lanes starts its next operation when the last is answered. */
public final class ClosedLoop {
    /** Enough that clients seldom meet at one, without a histogram for each of a thousand. */
    private static final int TALLIES = 16;

    private final long deadlineNanos;
    private final CountDownLatch lanesRunning;

    /** Any kind of client, with what it does over and over. */
    public interface Client {
        /** Returns at once, and later reports to {@code done}, once. */
        void start(Consumer<Outcome> done);
    }

    private ClosedLoop(Duration duration, int lanes) {
        deadlineNanos = System.nanoTime() + duration.toNanos();
        lanesRunning = new CountDownLatch(lanes);
    }

    public static Tally run(Sessions sessions, Operation operation, int inFlight, Duration duration)
            throws InterruptedException {
        return run(IntStream.range(0, sessions.size()).mapToObj(sessions::get)
                .<Client>map(session -> done -> operation.start(session, done)).toList(), inFlight, duration);
    }

    /** Returns once the time is up and every operation that was started has been answered. */
    public static Tally run(List<? extends Client> clients, int inFlight, Duration duration)
            throws InterruptedException {
        List<Tally> tallies = Stream.generate(Tally::new).limit(Math.min(TALLIES, clients.size())).toList();
        int lanes = clients.size() * inFlight;
        var loop = new ClosedLoop(duration, lanes);
        for (int lane = 0; lane < lanes; lane++) {
            int client = lane % clients.size();
            loop.new Lane(clients.get(client), tallies.get(client % TALLIES)).start();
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
        private final Client client;
        private final Tally tally;
        private long startNanos;

        Lane(Client client, Tally tally) {
            this.client = client;
            this.tally = tally;
        }

        void start() {
            startNanos = System.nanoTime();
            client.start(this);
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
