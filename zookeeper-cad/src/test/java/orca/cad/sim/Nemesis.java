package orca.cad.sim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** Injects faults at random. They overlap, each is undone after a while, and the leader gets more than its share. */
final class Nemesis {
    /** The slowest clock runs at 0.8 times the fastest, which is all that the removal time allows. */
    private static final double SLOWEST_CLOCK = 0.888;
    private static final double FASTEST_CLOCK = 1.11;

    private final SimulatedCluster cluster;
    private final World world;
    private final SplittableRandom random;
    private final long leaseNanos;
    private final long gapNanos;
    private final List<Runnable> faults = new ArrayList<>();
    private boolean stopped;

    Nemesis(SimulatedCluster cluster, long leaseNanos) {
        this.cluster = cluster;
        this.leaseNanos = leaseNanos;
        world = cluster.world;
        random = world.random;
        gapNanos = random.nextLong(leaseNanos / 4, 3 * leaseNanos);
        List<Runnable> kinds = List.of(this::crash, this::cutPower, this::pause, this::slowDisk, this::driftClocks,
                this::partition, this::cutOneWay, this::delay, this::reset, this::abandonLeader);
        // Leaving kinds out lets the rest meet in ways that a run with all of them seldom reaches.
        while (faults.isEmpty()) {
            kinds.stream().filter(kind -> random.nextInt(3) > 0).forEach(faults::add);
        }
        scheduleNext();
    }

    /** Undoes every fault, and injects no more. */
    void stop() {
        stopped = true;
        world.monitors.noted("all faults end");
        cluster.heal();
        for (Server server : cluster.servers()) {
            server.start();
            server.resume();
            server.repairDisk();
        }
    }

    private void scheduleNext() {
        later(world.about(gapNanos), () -> {
            faults.get(random.nextInt(faults.size())).run();
            scheduleNext();
        });
    }

    private void crash() {
        victims().forEach(server -> inject("crash", server, Server::crash, Server::start));
    }

    private void cutPower() {
        victims().forEach(server -> inject("power cut", server, Server::cutPower, Server::start));
    }

    private void pause() {
        inject("pause", victim(), Server::pause, Server::resume);
    }

    private void slowDisk() {
        Duration latency = Duration.ofNanos(span());
        victims().forEach(server ->
                inject("slow disk", server, slow -> slow.setDiskLatency(latency), Server::repairDisk));
    }

    private void driftClocks() {
        for (Server server : cluster.servers()) {
            double rate = random.nextBoolean() ? SLOWEST_CLOCK : FASTEST_CLOCK;
            world.monitors.noted("the clock of " + server + " runs at " + rate);
            server.setClockRate(rate);
        }
    }

    private void partition() {
        separate(List.of(victim(), any()));
    }

    /** The rest give up on the leader at once, while it, and perhaps a follower, carry on. */
    private void abandonLeader() {
        Server leader = cluster.newestLeader().orElseGet(this::any);
        List<Server> side = List.of(leader, random.nextBoolean() ? leader : any());
        separate(side);
        cluster.servers().stream().filter(server -> !side.contains(server))
                .forEach(server -> server.resetLinkTo(leader.id()));
    }

    private void separate(List<Server> side) {
        long nanos = span();
        for (Server outside : cluster.servers()) {
            if (!side.contains(outside)) {
                for (Server inside : side) {
                    cut(inside, outside, nanos);
                    cut(outside, inside, nanos);
                }
            }
        }
    }

    private void cutOneWay() {
        onRoute(route -> cut(route.get(0), route.get(1), span()));
    }

    private void cut(Server from, Server to, long nanos) {
        world.monitors.noted("cut from " + from + " to " + to + " for " + Duration.ofNanos(nanos));
        cluster.cut(from.id(), to.id());
        later(nanos, () -> world.network.heal(from.id(), to.id()));
    }

    private void delay() {
        onRoute(route -> {
            Duration extra = Duration.ofNanos(random.nextLong(leaseNanos));
            world.monitors.noted("delay of " + extra + " on " + route);
            cluster.delay(route.get(0).id(), route.get(1).id(), extra);
            later(span(), () -> world.network.heal(route.get(0).id(), route.get(1).id()));
        });
    }

    private void reset() {
        onRoute(route -> {
            world.monitors.noted("reset at the first of " + route);
            route.get(0).resetLinkTo(route.get(1).id());
        });
    }

    private void onRoute(Consumer<List<Server>> fault) {
        Server one = victim();
        Server other = any();
        if (one != other) {
            fault.accept(random.nextBoolean() ? List.of(one, other) : List.of(other, one));
        }
    }

    private void inject(String name, Server server, Consumer<Server> fault, Consumer<Server> repair) {
        world.monitors.noted(name + " of " + server);
        fault.accept(server);
        later(span(), () -> {
            world.monitors.noted("end of the " + name + " of " + server);
            repair.accept(server);
        });
    }

    private void later(long nanos, Runnable action) {
        world.scheduler.after(nanos, () -> {
            if (!stopped) {
                action.run();
            }
        });
    }

    /** How long a fault lasts: a blip, about a lease, or long enough to be given up on. */
    private long span() {
        return 1 + random.nextLong(switch (random.nextInt(3)) {
            case 0 -> leaseNanos / 4;
            case 1 -> 2 * leaseNanos;
            default -> 2 * world.timing.silenceNanos();
        });
    }

    /** One server, some, or all. */
    private List<Server> victims() {
        return switch (random.nextInt(6)) {
            case 0 -> cluster.servers();
            case 1 -> cluster.servers().stream().filter(server -> random.nextBoolean()).toList();
            default -> List.of(victim());
        };
    }

    private Server victim() {
        return random.nextBoolean() ? any() : cluster.newestLeader().orElseGet(this::any);
    }

    private Server any() {
        return cluster.node(1 + random.nextInt(cluster.servers().size()));
    }
}
