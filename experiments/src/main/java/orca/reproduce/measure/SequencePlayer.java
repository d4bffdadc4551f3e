package orca.reproduce.measure;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.faults.history.Call;
import orca.faults.history.Kind;
import orca.faults.history.Operation;
import orca.faults.history.Outcome;
import orca.faults.history.Recorder;
import orca.faults.inject.Fault;
import orca.faults.run.Round;
import orca.load.LoadException;
import orca.reproduce.model.Metrics;
import orca.reproduce.model.Subject;
import org.apache.commons.io.IOUtils;

/** Plays failure sequences on one ensemble, one after another. Each ends as the next begins: with all alive. */
final class SequencePlayer implements AutoCloseable {
    private static final int ITEMS_PER_STAGE = 3;
    /** An election that no crash asked for drops every session, and the stage starts over. */
    private static final int ATTEMPTS = 10;

    private final Ensemble ensemble;
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final Map<String, Double> counts = new TreeMap<>();
    private Future<?> delayEnds = CompletableFuture.completedFuture(null);
    private int items;

    /** Leases and flushes are as by default. Short ticks make a lost election quick to repeat. */
    SequencePlayer(Subject system) {
        ensemble = Ensemble.builder().voters(Sequence.SERVERS).proxiedLinks().logLevel("WARN")
                .config(Map.of("tickTime", "200", "initLimit", "50", "syncLimit", "10", "maxSessionTimeout", "30000",
                        "preAllocSize", "64"))
                .config(system.contender().config()).build();
    }

    /**
     * Starts the servers.
     *
     * @param archiveClasses whether to let later starts map the classes that a server has loaded. Most of a
     *     sequence's CPU time would otherwise go into loading them again
     */
    void start(boolean archiveClasses) throws IOException, InterruptedException {
        // A server lives for seconds, in which compiling all that is merely warm costs more than it saves.
        ensemble.servers().forEach(server -> server.addJvmOption("-XX:CompileThresholdScaling=15"));
        if (archiveClasses) {
            ensemble.servers().forEach(Server::recordClasses);
        }
        ensemble.startAll();
        ensemble.awaitServing();
        if (archiveClasses) {
            archiveClasses();
        }
    }

    Path historyFile() {
        return new Round(ensemble.directory()).historyFile();
    }

    /** Writes the history anew, and returns the counts of crashes and delays. Nobody may have used the list before. */
    Map<String, Double> play(Sequence sequence, String list) throws IOException, InterruptedException {
        counts.putAll(Map.of(Metrics.CRASHES, 0.0, Metrics.DELAYS, 0.0, Metrics.DELAYS_WITH_LEASE, 0.0));
        try (var recorder = new Recorder(historyFile())) {
            for (Sequence.Stage stage : sequence.stages()) {
                List<Server> alive = stage.alive().stream().map(ensemble::server).toList();
                crashAndRecover(alive, recorder);
                for (int attempt = 1; !visit(stage, alive, list, recorder); attempt++) {
                    endDelay();
                    if (attempt == ATTEMPTS) {
                        throw new LoadException("The servers dropped their sessions " + ATTEMPTS + " times in a row");
                    }
                }
            }
            endDelay();
            try (var auditor = Witness.at(ensemble.awaitLeader(), Operation.AUDITOR, recorder)) {
                auditor.list(list);
            }
        }
        return new TreeMap<>(counts);
    }

    @Override
    public void close() {
        timer.shutdownNow();
        ensemble.close();
    }

    /** From a server that has followed, led, and served clients. */
    private void archiveClasses() throws IOException, InterruptedException {
        Server first = ensemble.awaitLeader();
        first.kill();
        try (var recorder = new Recorder(historyFile());
                var witness = Witness.at(ensemble.awaitLeader(), "set-up", recorder)) {
            witness.add("/set-up", "item");
            witness.list("/set-up");
        }
        Path archive = ensemble.directory().resolve("classes.jsa");
        ensemble.awaitLeader().archiveClasses(archive);
        ensemble.servers().forEach(server -> server.addJvmOption("-XX:-RecordDynamicDumpInfo")
                .addJvmOption("-XX:SharedArchiveFile=" + archive));
        first.start();
    }

    /** The last stage's delay ends only after the crash, so that what it held up can be lost. */
    private void crashAndRecover(List<Server> alive, Recorder recorder) {
        ensemble.servers().stream().filter(Server::hasFailed).findFirst().ifPresent(server -> {
            throw new LoadException(server.diagnosis());
        });
        List<Server> victims = ensemble.servers().stream()
                .filter(server -> server.isRunning() && !alive.contains(server)).toList();
        if (!victims.isEmpty()) {
            Call crash = recorder.begin("sequence", Kind.FAULT, Fault.CRASH.toString()).value(victims.toString());
            ensemble.kill(victims);
            recorder.end(crash, Outcome.OK);
            counts.merge(Metrics.CRASHES, (double) victims.size(), Double::sum);
        }
        endDelay();
        alive.stream().filter(server -> !server.isRunning()).forEach(Server::start);
    }

    /** Inserts at the leader, reads at each prompt server and then at the delayed one. False if a session broke. */
    private boolean visit(Sequence.Stage stage, List<Server> alive, String list, Recorder recorder)
            throws IOException, InterruptedException {
        var witnesses = new LinkedHashMap<Server, Witness>();
        try {
            for (Server server : alive) {
                witnesses.put(server, Witness.at(server, "client" + server.id(), recorder));
            }
            Server leader = ensemble.awaitLeader(alive);
            Witness writer = Objects.requireNonNull(witnesses.get(leader));
            if (!stage.delay().isZero()) {
                Server delayed = stage.ofLeader() ? leader : followerToDelay(alive, leader);
                witnesses.put(delayed, witnesses.remove(delayed));
                delay(delayed, stage.delay(), recorder);
            }
            for (int added = 0; added < ITEMS_PER_STAGE; added++) {
                writer.add(list, "item-" + ++items);
            }
            for (Witness reader : witnesses.values()) {
                reader.list(list);
            }
            return true;
        } catch (IOException dropped) {
            return false;
        } finally {
            IOUtils.close(witnesses.values().toArray(Witness[]::new));
        }
    }

    /** One with a lease if there is one: only that would answer without asking the leader. */
    private static Server followerToDelay(List<Server> alive, Server leader) {
        List<Server> followers = alive.stream().filter(server -> !server.equals(leader)).toList();
        return followers.stream().filter(server -> Survey.holdsLease(server.mntr())).findFirst()
                .orElse(followers.get(0));
    }

    /** What it sends and is sent waits in the network, and arrives when the delay ends. */
    private void delay(Server server, Duration length, Recorder recorder) {
        counts.merge(Metrics.DELAYS, 1.0, Double::sum);
        counts.merge(Metrics.DELAYS_WITH_LEASE, Survey.holdsLease(server.mntr()) ? 1.0 : 0.0, Double::sum);
        Call call = recorder.begin("sequence", Kind.FAULT, Fault.DELAY.toString())
                .value(server + ", " + length.toMillis() + " ms");
        ensemble.links().isolate(server);
        delayEnds = timer.schedule(() -> ensemble.links().heal(), length.toNanos(), TimeUnit.NANOSECONDS);
        recorder.end(call, Outcome.OK);
    }

    private void endDelay() {
        delayEnds.cancel(false);
        ensemble.links().heal();
    }
}
