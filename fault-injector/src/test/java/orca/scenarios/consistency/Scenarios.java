package orca.scenarios.consistency;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.EnsembleBuilder;
import orca.faults.ensemble.Role;
import orca.faults.ensemble.Server;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** What the scenarios share: ensembles that bear a long partition, and ways to wait. */
final class Scenarios {
    /** Long enough for anything that is going to happen, on a busy machine. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private Scenarios() {}

    /** Nobody gives up on a silent peer for two minutes, so a cut changes no role by itself. */
    static EnsembleBuilder ensemble(String mode, int leaseMs) {
        return Ensemble.builder().proxiedLinks().config(Map.of("orca.mode", mode, "orca.leaseMs", "" + leaseMs,
                "tickTime", "500", "initLimit", "60", "syncLimit", "240", "maxSessionTimeout", "600000"));
    }

    static ConditionFactory eventually() {
        return Awaitility.await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(25)).atMost(PATIENCE);
    }

    /** Checks a claim again and again for two seconds, which covers the stock client's pause before a reconnect. */
    static void throughoutAWhile(Runnable assertion) {
        long endNanos = System.nanoTime() + Duration.ofSeconds(2).toNanos();
        eventually().until(() -> {
            assertion.run();
            return System.nanoTime() - endNanos > 0;
        });
    }

    static <T> T result(CompletableFuture<T> future) {
        return future.copy().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    }

    /** Makes a blocking call on a thread of its own. */
    static <T> CompletableFuture<T> inBackground(Callable<T> call) {
        return CompletableFuture.supplyAsync(() -> {
            try {
                return call.call();
            } catch (Exception e) {
                throw new CompletionException(e);
            }
        }, task -> new Thread(task, "blocking call").start());
    }

    static long appliedIndex(Server server) {
        return server.mntr().number("zk_orca_applied_index").orElseThrow();
    }

    static long durableIndex(Server server) {
        return server.mntr().number("zk_orca_durable_index").orElseThrow();
    }

    /** Waits for a lease where the mode gives this server one, so that the scenario has to outlast it. */
    static void awaitLease(Server server) {
        eventually().ignoreExceptions().until(server::mntr, mntr -> mntr.role() == Role.OBSERVER
                || mntr.text("zk_orca_effective_mode").orElseThrow().equals("weak")
                || mntr.number("zk_orca_lease_held").orElseThrow() == 1);
    }
}
