package orca.compare;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.EnsembleException;
import orca.faults.ensemble.Server;

/** One fresh ensemble of one contender, holding the records, with its clients. */
final class Trial implements AutoCloseable {
    private final Plan plan;
    private final Contender contender;
    private final Ensemble ensemble;
    private final Clients clients;

    /** Starts nothing yet. */
    Trial(Plan plan, Contender contender) {
        this.plan = plan;
        this.contender = contender;
        clients = new Clients(plan.records());
        ensemble = Ensemble.builder().distribution(contender.distribution()).voters(plan.servers())
                .jvmOptions(plan.serverJvmOptions()).logLevel(Plan.LOG_LEVEL)
                .config(Plan.SERVER_CONFIG).config(contender.config()).build();
    }

    void start() throws InterruptedException {
        ensemble.startAll();
        ensemble.awaitServing();
        contender.mode().ifPresent(this::requireMode);
        clients.connect(ensemble.connectString(), plan.sessions());
        clients.insertRecords();
        clients.sync();
    }

    /** Every load starts from the same records, on servers that have caught up. */
    Figures run(Load load, Duration duration) throws InterruptedException {
        var operations = new Operations(load.workload(), plan.records());
        Meters before = Meters.read(ensemble);
        long startNanos = System.nanoTime();
        Tally tally = ClosedLoop.run(clients.sessions(), operations, load.inFlight(), duration);
        Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
        try {
            // Replication that was put off beyond the last answer is still a cost of these operations.
            clients.sync();
            Meters used = Meters.read(ensemble).since(before);
            clients.deleteInsertsOf(operations);
            purge();
            clients.sync();
            return Figures.of(tally, elapsed, used);
        } catch (TrialException | EnsembleException e) {
            throw new TrialException(
                    "After " + load + (tally.errors().isEmpty() ? "" : ", with errors " + tally.errors()) + ": "
                            + e.getMessage());
        }
    }

    /** A dead server's last words, which explain more than what its clients saw. */
    Optional<String> deadServer() {
        return ensemble.servers().stream().filter(Server::hasFailed).findFirst().map(Server::diagnosis);
    }

    @Override
    public void close() {
        try (ensemble) {
            clients.close();
        }
    }

    private void requireMode(String mode) {
        for (Server server : ensemble.servers()) {
            String effective = server.mntr().text("zk_orca_effective_mode").orElse("no mode");
            if (!effective.equals(mode)) {
                throw new TrialException(server + " reports " + effective + ", not " + mode);
            }
        }
    }

    private void purge() {
        for (Server server : ensemble.servers()) {
            try {
                OldFiles.purge(server.dataDirectory());
            } catch (IOException e) {
                throw new TrialException("Cannot purge the old logs of " + server + ": " + e);
            }
        }
    }
}
