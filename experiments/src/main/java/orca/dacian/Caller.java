package orca.dacian;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import orca.client.OrcaClient;
import orca.client.Read;
import orca.client.Write;
import orca.load.ClosedLoop;
import orca.load.Outcome;
import org.jspecify.annotations.Nullable;

/** One client's gets and puts under one load. It has one in flight at a time. */
final class Caller implements ClosedLoop.Client {
    private final OrcaClient client;
    private final Load load;
    private final Meter meter;
    private final long leader;
    private final byte[] value = new byte[Plan.VALUE_BYTES];
    private @Nullable String justPut;

    Caller(OrcaClient client, Load load, Meter meter, long leader) {
        this.client = client;
        this.load = load;
        this.meter = meter;
        this.leader = leader;
    }

    static String path(int key) {
        return "/key" + key;
    }

    @Override
    public void start(Consumer<Outcome> done) {
        // A failure goes to another thread, or calls that fail at once would recurse. Not by exceptionallyAsync,
        // which hands over successes too, and on two cores starts a thread for each.
        var _ = operation(ThreadLocalRandom.current()).thenApply(answer -> Outcome.OK)
                .exceptionallyCompose(failure ->
                        CompletableFuture.supplyAsync(() -> new Outcome(failure.toString(), true)))
                .thenAccept(done);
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
