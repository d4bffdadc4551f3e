package orca.reproduce.measure;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import orca.compare.Machine;
import orca.compare.Trial;
import orca.load.ClosedLoop;
import orca.load.LoadException;
import orca.load.Operation;
import orca.load.Outcome;
import orca.load.Records;
import orca.load.Sessions;
import orca.load.Tally;
import orca.load.Ycsb;
import orca.reproduce.model.Cell;
import orca.reproduce.model.Metrics;
import orca.reproduce.model.Setting;
import orca.ycsb.StandardWorkload;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;

/** Puts spells of load on one ensemble, and meters them. A spell in which any call fails gives no figure. */
final class Spells {
    private final Deployment deployment;
    private final Seats seats;
    private final Records records;
    private final long seed;

    Spells(Deployment deployment, Seats seats, Records records, long seed) {
        this.deployment = deployment;
        this.seats = seats;
        this.records = records;
        this.seed = seed;
    }

    Map<String, Double> run(Cell cell, Duration duration) throws InterruptedException, KeeperException {
        Sessions sessions = seats.take(cell);
        var values = new TreeMap<>(seats.roundTrips());
        if (cell.setting() == Setting.APPLICATION) {
            application(cell, sessions, duration, values);
        } else {
            ycsb(cell, sessions, duration, values);
        }
        return values;
    }

    private void application(Cell cell, Sessions sessions, Duration duration, Map<String, Double> values)
            throws InterruptedException, KeeperException {
        String root = deployment.root() + "/" + cell.load();
        ZooKeeper control = deployment.control().get(0);
        control.create(root, new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        var users = new Users(sessions, seats.places(), root, seed);
        List<Callable<Outcome>> lanes = users.of(cell.load());
        sessions.sync();
        meter(() -> ClosedLoop.runBlocking(lanes, duration), values);
        values.putAll(users.freshness());
        deployment.control().sync();
        if (!Deployment.delete(control, root)) {
            throw new LoadException("Cannot delete " + root);
        }
    }

    private void ycsb(Cell cell, Sessions sessions, Duration duration, Map<String, Double> values)
            throws InterruptedException {
        var latencies = new HashMap<String, Tally>();
        var groups = new HashMap<String, Ycsb>();
        var bySession = new HashMap<ZooKeeper, Ycsb>();
        for (int number = 0; number < sessions.size(); number++) {
            bySession.put(sessions.get(number), groups.computeIfAbsent(group(cell, number), group ->
                    new Ycsb(StandardWorkload.valueOf(cell.load()), records).timing(
                            latencies.computeIfAbsent(group + Metrics.READ, calls -> new Tally()),
                            latencies.computeIfAbsent(group + Metrics.WRITE, calls -> new Tally()))));
        }
        Operation operation = (session, done) -> Objects.requireNonNull(bySession.get(session)).start(session, done);
        meter(() -> ClosedLoop.run(sessions, operation, 1, duration), values);
        latencies.values().removeIf(tally -> tally.answered() == 0);
        latencies.forEach((calls, tally) -> Metrics.PERCENTILES.forEach(percentile ->
                values.put(Metrics.latency(calls, percentile), tally.percentileMicros(percentile) / 1e3)));
        for (Ycsb ycsb : groups.values()) {
            ycsb.deleteInserts(deployment.control());
        }
    }

    private String group(Cell cell, int session) {
        if (cell.setting() != Setting.SITES) {
            return "";
        }
        return (session + 1) % seats.places() == 0 ? Metrics.NEAR_LEADER : Metrics.NEAR_FOLLOWERS;
    }

    private void meter(Trial.Work work, Map<String, Double> values) throws InterruptedException {
        Survey before = seats.survey();
        Optional<Duration> cpuBefore = deployment.cpuTime();
        long startNanos = System.nanoTime();
        Tally tally = work.run();
        double elapsedNanos = (double) (System.nanoTime() - startNanos);
        Optional<Duration> cpu = cpuBefore.flatMap(then -> deployment.cpuTime().map(now -> now.minus(then)));
        tally.requireNoErrors("The load");
        Survey after = seats.survey();

        values.put(Metrics.THROUGHPUT, tally.answered() * 1e9 / elapsedNanos);
        values.put(Metrics.MEAN, tally.meanMicros() / 1e3);
        // The kernel counts CPU time in ticks, which can add up to more than a short spell had.
        cpu.ifPresent(used -> values.put(Metrics.BUSY,
                Math.min(1, used.toNanos() / elapsedNanos / Machine.current().cores())));
        share(values, Metrics.WAITED, after.sum("zk_orca_reads_waited") - before.sum("zk_orca_reads_waited"),
                after.sum("zk_orca_reads_served") - before.sum("zk_orca_reads_served"));
        long flushes = after.atLeader("zk_orca_flush_rounds") - before.atLeader("zk_orca_flush_rounds");
        if (flushes > 0) {
            share(values, Metrics.FLUSHES, flushes, tally.answered());
        }
    }

    private static void share(Map<String, Double> values, String metric, long part, long whole) {
        if (whole > 0) {
            values.put(metric, (double) part / whole);
        }
    }
}
