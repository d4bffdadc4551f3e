package orca.load;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;

/** Sessions of the stock client, pinned to some servers in turn. The servers may be anywhere. */
public final class Sessions implements AutoCloseable {
    /** Long enough to outlive the freezing of its servers, if they grant it. A week would overflow in the client. */
    public static final int TIMEOUT_MILLIS = (int) TimeUnit.DAYS.toMillis(4);

    private static final Duration PATIENCE = Duration.ofSeconds(60);
    /** Below the backlog of a stock server's socket, beyond which the kernel drops attempts for a second. */
    private static final int CONNECTING_AT_ONCE = 40;

    private final List<ZooKeeper> sessions = new ArrayList<>();

    private Sessions() {}

    /** Takes one {@code host:port} for each server. */
    public static Sessions open(List<String> addresses, int count) throws InterruptedException {
        return open(addresses, count, new ZKClientConfig());
    }

    /** Returns once all are connected. Sets a time limit for blocking calls in {@code config}. */
    public static Sessions open(List<String> addresses, int count, ZKClientConfig config) throws InterruptedException {
        config.setProperty(ZKClientConfig.ZOOKEEPER_REQUEST_TIMEOUT, Long.toString(PATIENCE.toMillis()));
        var opened = new Sessions();
        try {
            while (opened.size() < count) {
                opened.add(addresses, Math.min(CONNECTING_AT_ONCE, count - opened.size()), config);
            }
            return opened;
        } catch (RuntimeException | InterruptedException failure) {
            opened.close();
            throw failure;
        }
    }

    /** Waits for as long as expected and a minute more. {@code complaint} follows the number that is still missing. */
    public static void await(CountDownLatch missing, Duration expected, String complaint) throws InterruptedException {
        if (!missing.await(expected.plus(PATIENCE).toNanos(), TimeUnit.NANOSECONDS)) {
            throw new LoadException(missing.getCount() + " " + complaint + " in " + PATIENCE.toSeconds() + " s");
        }
    }

    public int size() {
        return sessions.size();
    }

    /** Numbers beyond the last session wrap around. */
    public ZooKeeper get(int number) {
        return sessions.get(number % sessions.size());
    }

    /** Runs operations 0 to {@code count - 1}, a batch at a time, and fails if any does. Sessions take them in turn. */
    public void repeat(String purpose, int count, int batch, IntFunction<Operation> numbered)
            throws InterruptedException {
        var tally = new Tally();
        for (int first = 0; first < count; first += batch) {
            int end = Math.min(count, first + batch);
            var unanswered = new CountDownLatch(end - first);
            for (int number = first; number < end; number++) {
                numbered.apply(number).start(get(number), outcome -> {
                    tally.record(outcome, 0);
                    unanswered.countDown();
                });
            }
            await(unanswered, Duration.ZERO, "calls had no answer");
            tally.requireNoErrors(purpose);
        }
    }

    /** Returns once every server that has a session holds every write. */
    public void sync() throws InterruptedException {
        repeat("Waiting for the servers to catch up", size(), size(), number -> (session, done) ->
                session.sync("/", (code, path, context) -> done.accept(Outcome.of(code)), null));
    }

    @Override
    public void close() {
        atOnce(sessions, Sessions::close);
    }

    /** With a thread for each, because the client sleeps for 100 ms in each close. */
    public static <T> void atOnce(List<T> clients, Consumer<T> action) {
        clients.stream().map(client -> CompletableFuture.runAsync(() -> action.accept(client),
                task -> new Thread(task).start())).toList().forEach(CompletableFuture::join);
    }

    private static void close(ZooKeeper session) {
        try {
            session.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void add(List<String> addresses, int count, ZKClientConfig config) throws InterruptedException {
        var unconnected = new CountDownLatch(count);
        for (int added = 0; added < count; added++) {
            String address = addresses.get(size() % addresses.size());
            try {
                sessions.add(new ZooKeeper(address, TIMEOUT_MILLIS, event -> {
                    if (event.getState() == KeeperState.SyncConnected) {
                        unconnected.countDown();
                    }
                }, config));
            } catch (IOException | IllegalArgumentException e) {
                throw new LoadException("Cannot connect to " + address, e);
            }
        }
        await(unconnected, Duration.ZERO, "sessions did not connect to " + String.join(",", addresses));
    }
}
