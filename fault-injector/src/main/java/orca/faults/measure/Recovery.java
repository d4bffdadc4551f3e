package orca.faults.measure;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.faults.machine.Machines;

/** Times what a failure costs. Each trial leaves the ensemble whole and serving. */
public final class Recovery {
    private static final String FRESH = "/fresh";
    private static final String DURABLE = "/durable";
    /** Lets a restarted server warm up and win its lease back. */
    private static final long SETTLE_MILLIS = 3_000;
    private static final long WATCH_MILLIS = 1_500;
    private static final long RETRY_MILLIS = 5;
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    /** The longest reads, on any surviving server, of a node just written and of one long durable. */
    public record Stall(Duration fresh, Duration durable) {}

    /** The acknowledged writes that were lost, and the time from the first of them to the cut. */
    public record Loss(int writes, Duration span) {}

    private final Ensemble ensemble;

    /** The ensemble must be new, and serving. */
    public Recovery(Ensemble ensemble) throws IOException {
        this.ensemble = ensemble;
        try (var session = new WireSession(ensemble.awaitLeader())) {
            session.create(FRESH);
            session.create(DURABLE);
        }
    }

    public Stall killFollower() throws IOException, InterruptedException {
        Server victim = ensemble.followers().get(0);
        var fresh = new ArrayList<Probe>();
        var durable = new ArrayList<Probe>();
        for (Server server : allBut(victim)) {
            fresh.add(Probe.start(server, session -> session.write(FRESH).getVersion(),
                    session -> session.read(FRESH).getVersion()));
            durable.add(Probe.start(server, session -> session.read(DURABLE).getVersion()));
        }
        settle();
        long killedNanos = System.nanoTime();
        victim.kill();
        Thread.sleep(WATCH_MILLIS);
        var stall = new Stall(longest(fresh, killedNanos), longest(durable, killedNanos));
        restore();
        return stall;
    }

    /** From the kill until a new session on a surviving server has been opened and has had a write acknowledged. */
    public Duration killLeader() throws IOException, InterruptedException {
        Server victim = ensemble.awaitLeader();
        Probe load = Probe.start(victim, session -> session.write(FRESH).getVersion());
        List<Server> survivors = allBut(victim);
        settle();
        long killedNanos = System.nanoTime();
        victim.kill();
        for (int attempt = 0; ; attempt++) {
            try (var session = new WireSession(survivors.get(attempt % survivors.size()))) {
                session.write(FRESH);
                break;
            } catch (IOException notYet) {
                if (System.nanoTime() - killedNanos > PATIENCE.toNanos()) {
                    throw new IOException("No write was served within " + PATIENCE.toSeconds() + " s", notYet);
                }
                Thread.sleep(RETRY_MILLIS);
            }
        }
        Duration outage = Duration.ofNanos(System.nanoTime() - killedNanos);
        load.untilDisconnected();
        restore();
        return outage;
    }

    /** Cuts all power under a client that writes and never reads. */
    public Loss cutAllPower(Machines machines) throws IOException, InterruptedException {
        Probe writer = Probe.start(ensemble.awaitLeader(), session -> session.write(FRESH).getVersion());
        settle();
        long cutNanos = System.nanoTime();
        machines.cutPower(ensemble.servers());
        List<Probe.Sample> acknowledged = writer.untilDisconnected();
        if (acknowledged.isEmpty()) {
            throw new IOException("No write was acknowledged before the cut");
        }
        restore();
        try (var session = new WireSession(ensemble.awaitLeader())) {
            int survived = session.read(FRESH).getVersion();
            List<Probe.Sample> lost = acknowledged.stream().filter(write -> write.version() > survived).toList();
            // The kill takes a moment to land, and a write may be acknowledged within it.
            long endNanos = Math.max(cutNanos, acknowledged.getLast().answeredNanos());
            return new Loss(lost.size(), Duration.ofNanos(lost.isEmpty() ? 0 : endNanos - lost.get(0).answeredNanos()));
        }
    }

    /** The random part keeps the failure from falling at the same point of every renewal and flush period. */
    private static void settle() throws InterruptedException {
        Thread.sleep(SETTLE_MILLIS + ThreadLocalRandom.current().nextInt(200));
    }

    private void restore() {
        ensemble.startAll();
        ensemble.awaitServing();
    }

    private List<Server> allBut(Server victim) {
        return ensemble.servers().stream().filter(server -> server != victim).toList();
    }

    private static Duration longest(List<Probe> probes, long sinceNanos) throws IOException, InterruptedException {
        long longestNanos = 0;
        for (Probe probe : probes) {
            longestNanos = Math.max(longestNanos, probe.longestNanosSince(sinceNanos));
        }
        return Duration.ofNanos(longestNanos);
    }
}
