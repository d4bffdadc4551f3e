package orca.reproduce.measure;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import orca.compare.Contender;
import orca.faults.check.Finding;
import orca.faults.check.Property;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.EnsembleBuilder;
import orca.faults.ensemble.EnsembleException;
import orca.faults.ensemble.ExitHook;
import orca.faults.ensemble.Role;
import orca.faults.ensemble.Server;
import orca.faults.history.History;
import orca.faults.history.Operation;
import orca.faults.history.Recorder;
import orca.faults.machine.Machines;
import orca.faults.machine.PowerCuts;
import orca.faults.run.Round;
import orca.load.LoadException;
import orca.load.Sessions;
import orca.reproduce.model.Method;
import orca.reproduce.model.Metrics;
import orca.reproduce.model.Profile;
import orca.reproduce.model.Slot;
import orca.text.Text;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Cuts the power of every server of a fresh ensemble under load, starts them again, and counts what is gone. */
public final class Blackout implements Apparatus {
    public static final int REGISTERS = 200;
    /** What a cut can cost, each with the promise that rules it out. */
    public static final Map<String, Property> COSTS = Map.of(Metrics.LOST, Property.WRITES_SURVIVE,
            Metrics.READ_AND_LOST, Property.READS_SURVIVE, Metrics.WENT_BACK, Property.MONOTONIC_READS);

    private static final Duration PATIENCE = Duration.ofSeconds(60);
    /** Each client has had this many answers before the time under load begins, however slow the machine. */
    private static final int CALLS_FIRST = 20;

    private final Method method;
    private @Nullable PowerCuts powerCuts;

    public Blackout(Method method) {
        this.method = method;
    }

    @Override
    public Duration timeFor(Slot slot) {
        return method.scale().duration().plusSeconds(2L * method.scale().servers());
    }

    @Override
    public Duration timeToStart(Slot first) {
        return Duration.ZERO;
    }

    @Override
    public void measure(List<Slot> slots, Sink sink) throws IOException, InterruptedException {
        if (powerCuts == null) {
            powerCuts = PowerCuts.bestAvailable();
        }
        for (Slot slot : slots) {
            Path directory = Files.createTempDirectory("orca-");
            var built = new AtomicReference<Machines>();
            // In one hook, because the directory can go only once its disks are unmounted.
            var cleanUp = new ExitHook(() -> {
                synchronized (built) {
                    Optional.ofNullable(built.get()).ifPresent(Machines::close);
                    FileUtils.deleteQuietly(directory.toFile());
                }
            });
            try (cleanUp) {
                synchronized (built) {
                    built.set(new Machines(ensemble(slot), directory, powerCuts));
                }
                cut(Objects.requireNonNull(built.get()), slot, sink);
            }
        }
    }

    private EnsembleBuilder ensemble(Slot slot) {
        Contender contender = slot.cell().system().contender();
        // The stand-in for a power cut copies the whole log at each fsync, so its padding is small.
        EnsembleBuilder builder = Ensemble.builder().distribution(contender.distribution()).logLevel("WARN")
                .voters(method.scale().servers()).config("preAllocSize", "64").config(contender.config());
        return slot.profile() == Profile.LATENCY ? builder.proxiedLinks() : builder;
    }

    private void cut(Machines machines, Slot slot, Sink sink) throws IOException, InterruptedException {
        Ensemble ensemble = machines.ensemble();
        Path file = new Round(ensemble.directory()).historyFile();
        List<Server> back;
        try (var recorder = new Recorder(file)) {
            setUp(machines, slot.profile(), recorder);
            loadUntilCut(machines, slot, recorder);
            back = restart(ensemble);
            for (Server server : back) {
                try (var auditor = Witness.at(server, Operation.AUDITOR, recorder)) {
                    auditor.sync();
                    for (int number = 0; number < REGISTERS; number++) {
                        auditor.read(register(number));
                    }
                }
            }
        }
        machines.requireOpen();
        History history = History.load(file);
        var values = new TreeMap<>(back.isEmpty() ? Map.of() : losses(history));
        values.put(Metrics.WRITES, (double) history.select(Operation::acknowledgedWrite).size());
        values.put(Metrics.LEFT_DOWN, (double) (ensemble.servers().size() - back.size()));
        values.put(Metrics.REAL_CUT, powerCuts == PowerCuts.REAL ? 1.0 : 0.0);
        Function<String, Double> count = metric -> values.getOrDefault(metric, 0.0);
        String summary = back.isEmpty() ? "the ensemble did not come back" : Text.format(
                "%,.0f of %,.0f acknowledged writes lost, and %,.0f that had been read",
                count.apply(Metrics.LOST), count.apply(Metrics.WRITES), count.apply(Metrics.READ_AND_LOST));
        if (COSTS.entrySet().stream().anyMatch(cost ->
                slot.cell().system().promises(cost.getValue()) && count.apply(cost.getKey()) > 0)) {
            summary += ", see " + sink.keep(slot, file);
        }
        summary += ensemble.servers().stream().filter(server -> !back.contains(server))
                .min(Comparator.comparing(Server::isRunning)).map(server -> "; " + server.diagnosis()).orElse("");
        sink.record(slot, values, summary);
    }

    /** A read that went back across the cut is an auditor's. The others are those of a lagging server. */
    static Map<String, Double> losses(History history) {
        Predicate<Operation> audit = operation -> operation.client().equals(Operation.AUDITOR);
        List<Operation> wentBack = Property.MONOTONIC_READS.check(history).findings().stream()
                .map(Finding::second).toList();
        return Map.of(
                Metrics.LOST, (double) Property.WRITES_SURVIVE.check(history).findings().size(),
                Metrics.READ_AND_LOST, (double) Property.READS_SURVIVE.check(history).findings().stream()
                        .map(Finding::first).filter(audit.negate()).map(Operation::value)
                        .filter(value -> !value.isEmpty()).distinct().count(),
                Metrics.WENT_BACK, (double) wentBack.stream().filter(audit).count(),
                Metrics.WENT_BACK_BEFORE, (double) wentBack.stream().filter(audit.negate()).count());
    }

    /** The set-up is on disk, as it would long have been in service. Stock fsyncs no snapshot, not even its first. */
    private void setUp(Machines machines, Profile profile, Recorder recorder) throws IOException, InterruptedException {
        Ensemble ensemble = machines.ensemble();
        ensemble.startAll();
        ensemble.awaitServing();
        try (var writer = Witness.at(ensemble.awaitLeader(), "set-up", recorder)) {
            for (int number = 0; number < REGISTERS; number++) {
                writer.create(register(number));
            }
        }
        for (Server server : ensemble.servers()) {
            try (var waiter = Witness.at(server, "set-up", recorder)) {
                waiter.sync();
            }
        }
        machines.writeBack();
        if (profile == Profile.LATENCY) {
            ensemble.servers().forEach(server -> machines.setSyncDelayMillis(server, method.fsyncDelayMillis()));
            LocalDeployment.delayLinks(ensemble, (from, to) -> method.linkDelay(profile));
        }
    }

    private void loadUntilCut(Machines machines, Slot slot, Recorder recorder)
            throws IOException, InterruptedException {
        List<Server> servers = machines.ensemble().servers();
        var seeds = new SplittableRandom(method.seed() + slot.run());
        var witnesses = new ArrayList<Witness>();
        var underWay = new CountDownLatch(slot.cell().clients());
        var running = new AtomicInteger(slot.cell().clients());
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            while (witnesses.size() < slot.cell().clients()) {
                witnesses.add(Witness.at(servers.get(witnesses.size() % servers.size()),
                        "client" + witnesses.size(), recorder));
            }
            for (Witness witness : witnesses) {
                RandomGenerator random = seeds.split();
                threads.execute(() -> {
                    callUntilDropped(witness, random, underWay);
                    running.decrementAndGet();
                });
            }
            Sessions.await(underWay, Duration.ZERO, "clients did not get going");
            Thread.sleep(method.scale().duration().toMillis());
            if (running.get() < witnesses.size()) {
                throw new LoadException("A client lost its session before the power was cut");
            }
            machines.cutPower(servers);
        } finally {
            threads.shutdown();
            IOUtils.close(witnesses.toArray(Witness[]::new));
        }
        if (!threads.awaitTermination(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new LoadException("The clients outlived the power cut");
        }
    }

    private static void callUntilDropped(Witness witness, RandomGenerator random, CountDownLatch underWay) {
        try {
            for (long calls = 1; ; calls++) {
                String register = register(random.nextInt(REGISTERS));
                if (random.nextBoolean()) {
                    witness.write(register);
                } else {
                    witness.read(register);
                }
                if (calls == CALLS_FIRST) {
                    underWay.countDown();
                }
            }
        } catch (IOException dropped) {
            // The power is gone.
        }
    }

    /** Returns the servers that serve again with no repair: a majority, or none. */
    private static List<Server> restart(Ensemble ensemble) {
        ensemble.startAll();
        List<Server> hopeful = ensemble.servers();
        while (hopeful.size() > ensemble.servers().size() / 2) {
            try {
                ensemble.awaitServing(hopeful, PATIENCE);
                return hopeful;
            } catch (EnsembleException some) {
                boolean exited = hopeful.stream().anyMatch(Server::hasFailed);
                hopeful = hopeful.stream()
                        .filter(server -> exited ? !server.hasFailed() : server.role() != Role.NOT_SERVING).toList();
            }
        }
        return List.of();
    }

    private static String register(int number) {
        return "/register-" + number;
    }
}
