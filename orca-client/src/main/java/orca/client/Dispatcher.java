package orca.client;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.KeeperException.Code;
import org.jspecify.annotations.Nullable;

/** What all calls of one client share: its servers, what it has seen, and the timer that retries and gives up. */
final class Dispatcher {
    private static final long TICK_MILLIS = 50;
    /** How long connecting waits for the other servers once it has one, so that it can tell which is nearest. */
    private static final long STRAGGLER_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long CLOSE_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long POLL_MILLIS = 2;

    final Chroot chroot;
    final Versions reads;
    final Versions writes;
    final Provisional provisional = new Provisional();
    final Router router;
    final Writer writer;

    private final Duration timeout;
    private final List<Link> links;
    private final ScheduledThreadPoolExecutor timer;
    private final Set<Call<?>> calls = ConcurrentHashMap.newKeySet();
    private volatile @Nullable Thread timerThread;
    private volatile boolean closed;

    Dispatcher(List<InetSocketAddress> servers, Chroot chroot, OrcaClient.Options options) {
        this.chroot = chroot;
        timeout = options.timeout();
        reads = new Versions(options.versionSlots());
        writes = new Versions(options.versionSlots());
        timer = new ScheduledThreadPoolExecutor(1, task -> {
            Thread thread = new Thread(task, "orca-client");
            thread.setDaemon(true);
            timerThread = thread;
            return thread;
        }, new ThreadPoolExecutor.DiscardPolicy());
        links = servers.stream().distinct().map(address -> new Link(address, options, provisional, timer)).toList();
        router = new Router(links);
        writer = new Writer(router);
    }

    void connect() throws IOException, InterruptedException {
        var _ = timer.scheduleWithFixedDelay(this::tick, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        while (System.nanoTime() - deadlineNanos < 0
                && !links.stream().allMatch(link -> link.ready() != null || link.refusal() != null)) {
            if (isConnected() && deadlineNanos - System.nanoTime() > STRAGGLER_NANOS) {
                deadlineNanos = System.nanoTime() + STRAGGLER_NANOS;
            }
            Thread.sleep(POLL_MILLIS);
        }
        if (!isConnected()) {
            throw new IOException("Cannot use any server. " + router.describe());
        }
    }

    /** The lowest version that a read at this level accepts. */
    long minIndex(Consistency level, String fullPath) {
        return switch (level.kind()) {
            case ENSEMBLE, CAUSAL -> Math.max(reads.highest(), writes.highest());
            case MONOTONIC -> reads.of(fullPath);
            case READ_YOUR_WRITES -> writes.of(fullPath);
            case LINEARIZABLE, BOUNDED, EVENTUAL -> 0;
        };
    }

    <T> CompletableFuture<T> run(Call<T> call) {
        calls.add(call);
        var _ = call.result.whenComplete((done, failure) -> calls.remove(call));
        if (closed) {
            abandon(call);
        } else {
            call.start();
        }
        return call.result;
    }

    /** Whether this thread delivers answers, and so cannot wait for one. */
    boolean isOwnThread() {
        return Thread.currentThread().equals(timerThread) || links.stream().anyMatch(Link::isEventThread);
    }

    void close() {
        closed = true;
        timer.shutdown();
        calls.forEach(Dispatcher::abandon);
        long deadlineNanos = System.nanoTime() + CLOSE_NANOS;
        try {
            for (Thread closer : links.stream().flatMap(link -> link.close().stream()).toList()) {
                TimeUnit.NANOSECONDS.timedJoin(closer, deadlineNanos - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean isConnected() {
        return links.stream().anyMatch(link -> link.ready() != null);
    }

    private void tick() {
        long nowNanos = System.nanoTime();
        links.forEach(link -> link.tick(nowNanos));
        for (Call<?> call : calls) {
            if (nowNanos - call.startedAtNanos > timeout.toNanos()) {
                call.fail(Code.OPERATIONTIMEOUT, "No answer in " + timeout.toMillis() + " ms to " + call.describe()
                        + ". " + router.describe());
            } else {
                call.tick(nowNanos);
            }
        }
        writer.flush();
    }

    private static void abandon(Call<?> call) {
        call.fail(Code.SESSIONEXPIRED, "The client was closed before an answer to " + call.describe());
    }
}
