package orca.compare;

import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import orca.cad.Settings;
import orca.faults.ensemble.Commands;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.EnsembleBuilder;
import orca.faults.ensemble.EnsembleException;
import orca.faults.ensemble.Mntr;
import orca.faults.ensemble.Server;
import orca.load.LoadException;
import orca.load.Sessions;
import orca.load.Tally;
import org.jspecify.annotations.Nullable;

/** One contender's ensemble, with sessions on it, and the meters around a spell of load. */
public final class Trial implements AutoCloseable {
    private static final Duration QUIET_SPELL = Duration.ofMillis(50);
    /** One tick of the kernel's accounting, which even an idle process is charged now and then. */
    private static final Duration QUIET_CPU = Duration.ofMillis(10);
    private static final int MOST_SPELLS = 200;
    /** A follower that lapsed waits for up to 16 leases before it gets another. */
    private static final int LEASES_TO_RECOVER = 32;
    /** The same for all. The time limits are so long that no server takes a freeze for a failure. */
    private static final Map<String, String> CONFIG = Map.of("snapCount", "100000", "tickTime", "2000",
            "initLimit", "60",
            "syncLimit", Integer.toString(Sessions.TIMEOUT_MILLIS / 2000),
            "maxSessionTimeout", Integer.toString(Sessions.TIMEOUT_MILLIS));

    private final Contender contender;
    private final Ensemble ensemble;
    private @Nullable Sessions sessions;
    private long mostLeasesHeld;

    /** A spell of load. It returns once all that it started has been answered. */
    public interface Work {
        Tally run() throws InterruptedException;
    }

    /** Starts nothing yet. */
    public Trial(Contender contender, int servers, Jvm jvm) {
        this(contender, servers, jvm, false);
    }

    /** With proxied links, the ensemble's network can be delayed. */
    public Trial(Contender contender, int servers, Jvm jvm, boolean proxiedLinks) {
        this.contender = contender;
        EnsembleBuilder builder = Ensemble.builder().distribution(contender.distribution()).voters(servers)
                .jvmOptions(jvm.options()).logLevel("WARN").config(CONFIG).config(contender.config());
        if (contender.isCeiling()) {
            builder.voters(1).program(CannedServer.class);
        }
        ensemble = (proxiedLinks ? builder.proxiedLinks() : builder).build();
    }

    public Contender contender() {
        return contender;
    }

    public Ensemble ensemble() {
        return ensemble;
    }

    /** Followers first, so that every system's leader has the same share of the sessions. */
    public List<Server> servers() {
        Server leader = ensemble.awaitLeader();
        return ensemble.servers().stream().sorted(Comparator.comparing(leader::equals)).toList();
    }

    public List<String> addresses() {
        return servers().stream().map(Server::address).toList();
    }

    public Sessions sessions() {
        if (sessions == null) {
            throw new LoadException("The ensemble has no sessions left");
        }
        return sessions;
    }

    public void start(int sessionCount) throws InterruptedException {
        ensemble.startAll();
        ensemble.awaitServing();
        contender.mode().ifPresent(this::requireMode);
        connect(sessionCount);
    }

    public void connect(int sessionCount) throws InterruptedException {
        sessions = Sessions.open(addresses(), sessionCount);
    }

    public void disconnect() {
        if (sessions != null) {
            sessions.close();
            sessions = null;
        }
    }

    /** Stops the servers' processes, so that they use no CPU at all while another system is measured. */
    public void freeze() {
        mostLeasesHeld = Math.max(mostLeasesHeld, leasesHeld());
        ensemble.servers().forEach(Server::pause);
    }

    /** Returns once the servers have back the leases that ran out while they were frozen. */
    public void thaw() throws InterruptedException {
        ensemble.servers().forEach(Server::resume);
        long startNanos = System.nanoTime();
        while (leasesHeld() < mostLeasesHeld) {
            long patienceNanos = LEASES_TO_RECOVER * Settings.parse(contender.config()).leaseNanos();
            if (System.nanoTime() - startNanos > Math.max(patienceNanos, TimeUnit.MINUTES.toNanos(1))) {
                throw new LoadException("Only " + leasesHeld() + " of " + mostLeasesHeld + " leases came back");
            }
            Thread.sleep(2 * QUIET_SPELL.toMillis());
        }
        settle();
    }

    /** Whatever the servers put off beyond the last answer, such as a snapshot, is charged to the work. */
    public Figures measure(Work work) throws InterruptedException {
        // Outside the readings of CPU time, because mntr has a cost.
        List<Mntr> countersBefore = counters();
        Duration serversBefore = serverCpu();
        Duration clientBefore = clientCpu();
        long startNanos = System.nanoTime();
        Tally tally = work.run();
        Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
        Duration client = clientCpu().minus(clientBefore);
        try {
            settle();
            Duration servers = serverCpu().minus(serversBefore);
            List<Mntr> counters = counters();
            return Figures.of(tally, elapsed, new Meters(servers, client,
                    sum(counters, "zk_orca_reads_served") - sum(countersBefore, "zk_orca_reads_served"),
                    sum(counters, "zk_orca_reads_waited") - sum(countersBefore, "zk_orca_reads_waited")));
        } catch (LoadException | EnsembleException e) {
            throw new LoadException(
                    e.getMessage() + (tally.errors().isEmpty() ? "" : "\nThe load had errors " + tally.errors()));
        }
    }

    /** Leaves nothing for the next measurement to pay for: no busy server, no old logs, and no unwritten pages. */
    public void tidy() throws InterruptedException {
        settle();
        purge();
        writeBack();
    }

    public void writeBack() {
        Commands.run("sync", "-f", ensemble.directory().toString());
    }

    void purge() {
        for (Server server : contender.isCeiling() ? List.<Server>of() : ensemble.servers()) {
            try {
                OldFiles.purge(server.dataDirectory());
            } catch (IOException e) {
                throw new LoadException("Cannot purge the old logs of " + server, e);
            }
        }
    }

    /** User and system time, over all servers. */
    private Duration serverCpu() {
        return ensemble.servers().stream().map(Server::cpuTime).reduce(Duration.ZERO, Duration::plus);
    }

    /** A dead server's last words, which explain more than what its clients saw. */
    Optional<String> deadServer() {
        return ensemble.servers().stream().filter(Server::hasFailed).findFirst().map(Server::diagnosis);
    }

    @Override
    public void close() {
        try (ensemble) {
            ensemble.servers().forEach(Server::resume);
            disconnect();
        }
    }

    /** Waits until the servers have caught up and gone quiet, or have been busy for ten seconds more. */
    private void settle() throws InterruptedException {
        sessions().sync();
        for (int spell = 0; spell < MOST_SPELLS; spell++) {
            Duration before = serverCpu();
            Thread.sleep(QUIET_SPELL.toMillis());
            if (serverCpu().minus(before).compareTo(QUIET_CPU) <= 0) {
                return;
            }
        }
    }

    private long leasesHeld() {
        return sum(counters(), "zk_orca_lease_held");
    }

    private List<Mntr> counters() {
        return contender.mode().isEmpty() ? List.of() : ensemble.servers().stream().map(Server::mntr).toList();
    }

    private static long sum(List<Mntr> counters, String key) {
        return counters.stream().mapToLong(mntr -> mntr.number(key).orElse(0)).sum();
    }

    private static Duration clientCpu() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }

    private void requireMode(String mode) {
        for (Server server : ensemble.servers()) {
            String effective = server.mntr().text("zk_orca_effective_mode").orElse("no mode");
            if (!effective.equals(mode)) {
                throw new LoadException(server + " reports " + effective + ", not " + mode);
            }
        }
    }
}
