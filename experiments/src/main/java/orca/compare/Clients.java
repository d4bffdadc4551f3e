package orca.compare;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import orca.ycsb.Pipeline;
import orca.ycsb.StandardWorkload;
import orca.ycsb.ZooKeeperBinding;
import site.ycsb.DBException;
import site.ycsb.Status;

/** A trial's sessions, spread evenly over the servers, and the unmeasured chores that they do between loads. */
final class Clients implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int CHORES_IN_FLIGHT = 500;

    private final List<ZooKeeperBinding> sessions = new ArrayList<>();
    private final int records;

    Clients(int records) {
        this.records = records;
    }

    void connect(String connectString, int count) {
        Properties properties = StandardWorkload.W.properties();
        properties.setProperty(ZooKeeperBinding.CONNECT_STRING, connectString + "/ycsb");
        properties.setProperty(ZooKeeperBinding.PIN_THREADS, "true");
        while (sessions.size() < count) {
            var session = new ZooKeeperBinding();
            session.setProperties(properties);
            try {
                session.init();
            } catch (DBException e) {
                throw new TrialException(String.valueOf(e.getMessage()));
            }
            sessions.add(session);
        }
    }

    List<ZooKeeperBinding> sessions() {
        return List.copyOf(sessions);
    }

    void insertRecords() throws InterruptedException {
        var operations = new Operations(StandardWorkload.W, records);
        repeat("Inserting the records", records,
                (pipeline, number, done) -> operations.insertOf(number).start(pipeline, done));
    }

    /** Otherwise a faster system would go on to the next load with a larger tree to snapshot. */
    void deleteInsertsOf(Operations operations) throws InterruptedException {
        // An insert that failed has been counted already, and may have left nothing to delete.
        repeat("Deleting the inserted records", operations.inserts(), (pipeline, number, done) ->
                pipeline.delete(operations.keyOf((long) records + number),
                        status -> done.accept(status.equals(Status.NOT_FOUND) ? Status.OK : status)));
    }

    /** Returns once every server that has a session holds every write. */
    void sync() throws InterruptedException {
        repeat("Waiting for the servers to catch up", sessions.size(), (pipeline, number, done) -> pipeline.sync(done));
    }

    @Override
    public void close() {
        sessions.forEach(ZooKeeperBinding::cleanup);
    }

    static void awaitAnswers(CountDownLatch unanswered, Duration expected) throws InterruptedException {
        if (!unanswered.await(expected.plus(PATIENCE).toNanos(), TimeUnit.NANOSECONDS)) {
            throw new TrialException(unanswered.getCount() + " calls had no answer in " + PATIENCE.toSeconds() + " s");
        }
    }

    /** The sessions take the calls in turn. */
    private void repeat(String purpose, int count, Chore chore) throws InterruptedException {
        var tally = new Tally();
        for (int first = 0; first < count; first += CHORES_IN_FLIGHT) {
            int end = Math.min(count, first + CHORES_IN_FLIGHT);
            var unanswered = new CountDownLatch(end - first);
            for (int number = first; number < end; number++) {
                chore.start(sessions.get(number % sessions.size()).pipeline(), number, status -> {
                    tally.record(status, 0, false);
                    unanswered.countDown();
                });
            }
            awaitAnswers(unanswered, Duration.ZERO);
            if (!tally.errors().isEmpty()) {
                throw new TrialException(purpose + " failed: " + tally.errors());
            }
        }
    }

    private interface Chore {
        void start(Pipeline pipeline, int number, Consumer<Status> done);
    }
}
