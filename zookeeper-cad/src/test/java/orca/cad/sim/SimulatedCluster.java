package orca.cad.sim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import orca.cad.LeaderReplica;
import orca.cad.Mode;
import orca.cad.Quorums;
import orca.cad.Timing;
import orca.cad.sim.invariants.Invariant;

/**
 * The real protocol core on simulated servers, links, disks and clocks. Time passes only inside the {@code run} and
 * {@code await} methods, and every invariant is checked all the while.
 */
public final class SimulatedCluster {
    /** Enough for a few round trips and fsyncs, and less than the default flush interval. */
    public static final Duration MOMENT = Duration.ofMillis(8);

    private static final Duration PATIENCE = Duration.ofMinutes(5);

    final World world;
    final Election election;

    private final List<Server> servers = new ArrayList<>();
    private final List<Invariant> invariants;
    private int clients;

    SimulatedCluster(ClusterBuilder spec) {
        world = new World(spec);
        election = new Election(world, servers);
        for (int id = 1; id <= spec.voters + spec.observers; id++) {
            servers.add(new Server(this, id, spec.settingsOf(id)));
        }
        spec.monitors.forEach(monitor -> world.monitors.add(monitor.apply(this)));
        invariants = Invariant.all(this);
        invariants.forEach(world.monitors::add);
        servers.forEach(Server::start);
    }

    public static SimulatedCluster of(int voters, Mode mode) {
        return builder(voters, mode).start();
    }

    public static ClusterBuilder builder(int voters, Mode mode) {
        return new ClusterBuilder(voters, mode);
    }

    public List<Server> servers() {
        return Collections.unmodifiableList(servers);
    }

    public Server node(int id) {
        return servers.get(id - 1);
    }

    /** The leader of the newest epoch. */
    public Server leader() {
        return newestLeader().orElseThrow();
    }

    public int activeSetSize() {
        return ((LeaderReplica) leader().replica()).activeSetSize();
    }

    public Quorums quorums() {
        return world.quorums;
    }

    public Duration leaseTime() {
        return Duration.ofNanos(leader().effective().leaseNanos());
    }

    public Duration removalTime() {
        return Duration.ofNanos(Timing.removalNanos(leaseTime().toNanos()));
    }

    public Duration silenceTime() {
        return Duration.ofNanos(world.timing.silenceNanos());
    }

    public Duration now() {
        return Duration.ofNanos(world.scheduler.nowNanos());
    }

    /** Cuts these servers off from the rest, both ways. They still reach each other, and their clients. */
    public void isolate(int... ids) {
        for (Server other : servers) {
            if (Arrays.stream(ids).noneMatch(id -> id == other.id())) {
                for (int id : ids) {
                    cut(id, other.id());
                    cut(other.id(), id);
                }
            }
        }
    }

    /** Holds all traffic in one direction. */
    public void cut(int from, int to) {
        world.network.cut(from, to);
    }

    public void delay(int from, int to, Duration extra) {
        world.network.delay(from, to, extra.toNanos());
    }

    /** Ends every cut and delay. */
    public void heal() {
        servers.forEach(from -> servers.forEach(to -> world.network.heal(from.id(), to.id())));
    }

    /** Collects the messages of a type that are sent from now on. */
    public <T> List<T> record(Class<T> type) {
        List<T> messages = new ArrayList<>();
        world.monitors.add(new Monitor() {
            @Override
            public void sent(int from, int to, Object message) {
                Object content = message instanceof Role.Batch batch ? batch.proposal() : message;
                if (type.isInstance(content)) {
                    messages.add(type.cast(content));
                }
            }
        });
        return messages;
    }

    public void runFor(Duration time) {
        runUntil(() -> false, time);
    }

    /** Says whether the condition came to hold in time. */
    public boolean runUntil(BooleanSupplier condition, Duration limit) {
        return world.scheduler.runUntil(condition, limit.toNanos());
    }

    /** Runs until the condition holds, and returns how long that took. */
    public Duration await(BooleanSupplier condition) {
        Duration start = now();
        if (!runUntil(condition, PATIENCE)) {
            throw new AssertionError("Still waiting after " + PATIENCE);
        }
        return now().minus(start);
    }

    public String await(CompletableFuture<String> call) {
        await(call::isDone);
        return call.join();
    }

    /** Runs until a leader serves an epoch later than this one. */
    public Server awaitLeaderAfter(long epoch) {
        await(() -> newestLeader().filter(leader -> leader.epoch() > epoch && serves(leader)).isPresent());
        return leader();
    }

    /** Runs until every server is in a serving leader's epoch, and then for a round of leases. */
    public void awaitService() {
        await(this::isWhole);
        long heartbeatNanos = Math.min(leaseTime().toNanos() / 4, world.timing.maxHeartbeatNanos());
        runFor(MOMENT.plusNanos(heartbeatNanos));
    }

    /** Whether every server is in the epoch of a leader that serves. */
    public boolean isWhole() {
        return servers.stream().allMatch(Server::hasReplica) && newestLeader().filter(leader -> serves(leader)
                && servers.stream().allMatch(server -> server.epoch() == leader.epoch())).isPresent();
    }

    Client newClient() {
        return new Client(world, ++clients);
    }

    /** Checks what holds only once the faults have stopped. */
    void checkAtRest() {
        invariants.forEach(Invariant::atRest);
    }

    Optional<Server> newestLeader() {
        return servers.stream().filter(Server::leads).max(Comparator.comparingLong(Server::epoch));
    }

    private static boolean serves(Server leader) {
        return ((LeaderReplica) leader.replica()).isServing(leader.nowNanos());
    }
}
