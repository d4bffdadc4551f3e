package orca.dacian;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.random.RandomGenerator;
import orca.client.OrcaClient;
import orca.client.Read;
import orca.client.Write;
import org.jspecify.annotations.Nullable;

/** One client's closed loop for one spell: it starts its next operation when the last is answered. */
final class Lane {
    private final OrcaClient client;
    private final Load load;
    private final Meter meter;
    private final long leader;
    private final boolean away;
    private final long deadlineNanos;
    private final byte[] value = new byte[Plan.VALUE_BYTES];
    private final CompletableFuture<Void> done = new CompletableFuture<>();
    private @Nullable String justPut;

    Lane(OrcaClient client, Load load, Meter meter, long leader, boolean away, long deadlineNanos) {
        this.client = client;
        this.load = load;
        this.meter = meter;
        this.leader = leader;
        this.away = away;
        this.deadlineNanos = deadlineNanos;
    }

    static String path(int key) {
        return "/key" + key;
    }

    /** Completes after the deadline, or with the first error. */
    CompletableFuture<Void> run() {
        next();
        return done;
    }

    private void next() {
        long startNanos = System.nanoTime();
        var unused = operation(ThreadLocalRandom.current()).thenRun(() -> {
            long nowNanos = System.nanoTime();
            meter.operation(nowNanos - startNanos, away);
            if (nowNanos - deadlineNanos < 0) {
                next();
            } else {
                done.complete(null);
            }
        }).exceptionally(failure -> {
            done.completeExceptionally(failure);
            return null;
        });
    }

    private CompletableFuture<?> operation(RandomGenerator random) {
        String path = justPut != null ? justPut : path(random.nextInt(Plan.KEYS));
        boolean puts = load == Load.READ_BACK ? justPut == null : random.nextInt(100) < load.putPercent();
        justPut = puts && load == Load.READ_BACK ? path : null;
        return puts ? client.writeAsync(Write.setData(path, value))
                : client.readAsync(Read.data(path).at(load.level(random.nextInt(100))))
                        .thenAccept(result -> meter.get(result.redirects() > 0, result.server() == leader));
    }
}
