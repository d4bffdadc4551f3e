package orca.faults.inject;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.EnsembleException;
import orca.faults.ensemble.Links;
import orca.faults.ensemble.Server;
import orca.faults.machine.Machines;

/** Applies single faults to an ensemble with proxied links, and lifts them. */
public final class Injector {
    /** Two clocks then differ by at most 1.08 / 0.92, which is inside the 20% that leases allow for. */
    private static final int MAX_DRIFT_PERCENT = 8;
    private static final List<Integer> SYNC_DELAYS_MILLIS = List.of(20, 100, 400, 5_000);
    private static final List<Integer> LINK_DELAYS_MILLIS = List.of(10, 50, 200, 450);

    private final Machines machines;
    private final Ensemble ensemble;
    private final Links links;
    private final Set<Server> hadFullDisk = new HashSet<>();

    public Injector(Machines machines) {
        this.machines = machines;
        ensemble = machines.ensemble();
        links = ensemble.links();
    }

    /** Returns what was done to whom. Half of the time the leader is the first victim. */
    public String inject(Fault fault, Random random) throws IOException {
        List<Server> order = victimsInOrder(random);
        Server first = order.get(0);
        List<Server> rest = order.subList(1, order.size());
        return switch (fault) {
            case CRASH -> crash(oneSomeOrAll(order, random));
            case POWER_CUT -> cutPower(oneSomeOrAll(order, random));
            case STOP -> stop(first);
            case PAUSE -> pause(first);
            case SLOW_DISK -> slowDisks(oneSomeOrAll(order, random), pick(SYNC_DELAYS_MILLIS, random));
            case FULL_DISK -> fillDisk(first);
            case PARTITION -> partition(order.subList(0, 1 + random.nextInt(order.size() / 2)));
            case ONE_WAY_CUT -> cutOneWay(first, oneSomeOrAll(rest, random), random.nextBoolean());
            case LINK_CUT -> cutLink(first, rest.get(0));
            case DELAY -> delay(first, oneSomeOrAll(rest, random), random);
            case RESET -> reset(first, oneSomeOrAll(rest, random));
            case CLOCK_DRIFT -> drift(random);
        };
    }

    /** Lifts every fault but clock drift, which lasts. Servers that are down stay down. */
    public void heal() throws IOException {
        links.heal();
        for (Server server : ensemble.servers()) {
            machines.setSyncDelayMillis(server, 0);
            machines.setDiskFull(server, false);
            unlessGone(server, server::resume);
        }
    }

    public void start(Server server) {
        hadFullDisk.remove(server);
        server.start();
    }

    /** Whether the server's latest process met a full disk, to which stopping is the right answer. */
    public boolean mayExit(Server server) {
        return hadFullDisk.contains(server);
    }

    /** Running servers come before those that are down already. */
    private List<Server> victimsInOrder(Random random) {
        var order = new ArrayList<>(ensemble.servers());
        Collections.shuffle(order, random);
        if (random.nextBoolean()) {
            order.stream().filter(server -> server.role().leads()).findFirst()
                    .ifPresent(leader -> Collections.swap(order, 0, order.indexOf(leader)));
        }
        List<Server> running = order.stream().filter(Server::isRunning).toList();
        order.removeAll(running);
        order.addAll(0, running);
        return order;
    }

    private static List<Server> oneSomeOrAll(List<Server> order, Random random) {
        return order.subList(0, switch (random.nextInt(4)) {
            case 0 -> order.size();
            case 1 -> 1 + random.nextInt(order.size());
            default -> 1;
        });
    }

    private String crash(List<Server> victims) {
        ensemble.kill(victims);
        return victims.toString();
    }

    private String cutPower(List<Server> victims) throws IOException {
        // A machine without power closes no socket.
        victims.forEach(links::isolate);
        machines.cutPower(victims);
        return victims.toString();
    }

    private String stop(Server victim) {
        // A clean stop flushes, which must not be held up for longer than the stop may take.
        machines.setSyncDelayMillis(victim, 0);
        victim.stop();
        return victim.toString();
    }

    private String pause(Server victim) {
        unlessGone(victim, victim::pause);
        return victim.toString();
    }

    private String slowDisks(List<Server> victims, int millis) {
        victims.forEach(victim -> machines.setSyncDelayMillis(victim, millis));
        return victims + ", " + millis + " ms for each fsync";
    }

    private String fillDisk(Server victim) throws IOException {
        hadFullDisk.add(victim);
        machines.setDiskFull(victim, true);
        return victim.toString();
    }

    private String partition(List<Server> group) {
        links.partition(group);
        return group + " from the rest";
    }

    private String cutOneWay(Server victim, List<Server> peers, boolean outgoing) {
        peers.forEach(peer -> links.cutOneWay(outgoing ? victim : peer, outgoing ? peer : victim));
        return victim + (outgoing ? " to " : " from ") + peers;
    }

    private String cutLink(Server one, Server other) {
        links.cut(one, other);
        return one + " and " + other;
    }

    private String delay(Server victim, List<Server> peers, Random random) {
        int millis = pick(LINK_DELAYS_MILLIS, random);
        boolean outgoing = random.nextBoolean();
        peers.forEach(peer ->
                links.delay(outgoing ? victim : peer, outgoing ? peer : victim, Duration.ofMillis(millis)));
        return victim + (outgoing ? " to " : " from ") + peers + ", " + millis + " ms";
    }

    private String reset(Server victim, List<Server> peers) {
        peers.forEach(peer -> links.reset(victim, peer));
        return victim + " and " + peers;
    }

    private String drift(Random random) {
        var rates = new ArrayList<String>();
        for (Server server : ensemble.servers()) {
            int percent = pick(List.of(-MAX_DRIFT_PERCENT, MAX_DRIFT_PERCENT,
                    random.nextInt(-MAX_DRIFT_PERCENT, MAX_DRIFT_PERCENT + 1)), random);
            machines.setDriftPercent(server, percent);
            rates.add("%s %+d%%".formatted(server, percent));
        }
        return rates.toString();
    }

    /** A server can exit at any moment, and then there is nothing to signal. */
    private static void unlessGone(Server server, Runnable signal) {
        try {
            signal.run();
        } catch (EnsembleException e) {
            if (server.isRunning()) {
                throw e;
            }
        }
    }

    private static int pick(List<Integer> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
