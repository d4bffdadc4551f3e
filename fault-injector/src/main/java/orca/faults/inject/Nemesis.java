package orca.faults.inject;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.EnsembleException;
import orca.faults.ensemble.Role;
import orca.faults.ensemble.Server;
import orca.faults.history.Call;
import orca.faults.history.Kind;
import orca.faults.history.Outcome;
import orca.faults.history.Recorder;
import orca.faults.machine.Machines;

/**
 * Deals out faults in episodes: up to three that overlap, then a repair. After most repairs it waits for service to
 * return; after the others the next episode strikes during recovery.
 */
public final class Nemesis {
    /** The path of a {@link Kind#FAULT} entry that lifts faults. The others have the {@link Fault}'s name. */
    public static final String REPAIR = "repair";

    private static final String NAME = "nemesis";
    private static final int MAX_OVERLAP = 3;
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final int WRITES_AS_PROOF = 20;
    private static final long POLL_MILLIS = 100;

    private final Ensemble ensemble;
    private final Injector injector;
    private final Recorder recorder;
    private final BooleanSupplier clientsAreBack;
    private final Random random;

    /** An outage has been recorded, and further faults would only bury it. */
    private static final class Outage extends Exception {
        private static final long serialVersionUID = 1L;
    }

    public Nemesis(Machines machines, Recorder recorder, BooleanSupplier clientsAreBack, long seed) {
        ensemble = machines.ensemble();
        injector = new Injector(machines);
        this.recorder = recorder;
        this.clientsAreBack = clientsAreBack;
        random = new Random(seed);
    }

    /** The kinds that can strike this many servers. */
    public static List<Fault> applicable(Collection<Fault> kinds, int servers) {
        return kinds.stream().filter(kind -> servers > 1 || !kind.needsPeers()).distinct().sorted().toList();
    }

    /**
     * Injects this many faults, each followed by a random time whose mean is {@code period}, and lifts them all.
     * It stops early if service does not return, which the history then says.
     */
    public void run(Collection<Fault> kinds, int count, Duration period) throws IOException, InterruptedException {
        List<Fault> deck = applicable(kinds, ensemble.servers().size()).stream()
                .flatMap(kind -> Collections.nCopies(kind.weight(), kind).stream())
                .toList();
        try {
            awaitService(ensemble.servers());
            int left = count;
            while (left > 0) {
                int overlap = Math.min(left, 1 + random.nextInt(MAX_OVERLAP));
                for (int i = 0; i < overlap; i++) {
                    inject(deck.get(random.nextInt(deck.size())), new Random(random.nextLong()));
                    sleepAbout(period);
                }
                left -= overlap;
                repair(new Random(random.nextLong()), left > 0, period);
            }
        } catch (Outage recorded) {
            injector.heal();
            ensemble.servers().stream().filter(server -> !server.isRunning()).forEach(injector::start);
        }
    }

    private void inject(Fault fault, Random choices) throws IOException, Outage {
        Call call = recorder.begin(NAME, Kind.FAULT, fault.toString());
        try {
            recorder.end(call.value(injector.inject(fault, choices)), Outcome.OK);
        } catch (EnsembleException e) {
            if (fault != Fault.STOP) {
                throw e;
            }
            throw outage(recorder.begin(NAME, Kind.SERVICE, ""), String.valueOf(e.getMessage()));
        }
    }

    private void repair(Random choices, boolean moreToCome, Duration period)
            throws IOException, InterruptedException, Outage {
        boolean hurry = choices.nextInt(4) == 0 && moreToCome;
        Call call = recorder.begin(NAME, Kind.FAULT, REPAIR);
        injector.heal();
        var down = new ArrayList<>(ensemble.servers().stream().filter(server -> !server.isRunning()).toList());
        Collections.shuffle(down, choices);
        // The others then carry on without whatever only this one had, which it must give up when it returns.
        boolean straggles = !down.isEmpty() && ensemble.servers().size() >= 3 && choices.nextBoolean();
        recorder.end(call.value(straggles ? "all but " + down.get(0) : "all"), Outcome.OK);
        if (straggles) {
            awaitService(ensemble.servers().stream().filter(server -> server != down.get(0)).toList());
            recorder.end(recorder.begin(NAME, Kind.FAULT, REPAIR).value("all"), Outcome.OK);
        }
        if (hurry) {
            startIfDown(ensemble.servers());
            TimeUnit.NANOSECONDS.sleep(choices.nextLong(period.toNanos() + 1));
        } else {
            awaitService(ensemble.servers());
        }
    }

    /** Waits until these servers serve and new writes are acknowledged, and for the clients to find their way back. */
    private void awaitService(List<Server> servers) throws InterruptedException, Outage {
        Call call = recorder.begin(NAME, Kind.SERVICE, "");
        long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
        long writesNeeded = recorder.writesAcknowledged() + WRITES_AS_PROOF;
        while (true) {
            startIfDown(servers);
            if (recorder.writesAcknowledged() >= writesNeeded && clientsAreBack.getAsBoolean()
                    && servers.stream().allMatch(server -> server.role() != Role.NOT_SERVING)) {
                recorder.end(call, Outcome.OK);
                return;
            }
            if (System.nanoTime() - deadlineNanos > 0) {
                throw outage(call, "Service had not returned after " + PATIENCE.toSeconds() + " s.\n"
                        + servers.stream().map(Server::diagnosis).collect(Collectors.joining("\n")));
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    private void startIfDown(List<Server> servers) throws Outage {
        for (Server server : servers) {
            if (!server.isRunning()) {
                if (server.hasFailed() && !injector.mayExit(server)) {
                    throw outage(recorder.begin(NAME, Kind.SERVICE, ""), server.diagnosis());
                }
                injector.start(server);
            }
        }
    }

    private Outage outage(Call call, String reason) {
        recorder.end(call.value(reason), Outcome.FAILED);
        return new Outage();
    }

    private void sleepAbout(Duration mean) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(random.nextLong(2 * mean.toNanos() + 1));
    }
}
