package orca.faults.ensemble;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Predicate;

/**
 * The network between the servers: a proxy on every quorum and election link. A client passes one only if it is
 * given a {@link #distantAddress}.
 *
 * <p>A cut is silent. Nothing crosses it, not even a close, and no error is seen. What was sent meanwhile arrives once
 * it heals, as TCP would retransmit it, unless the sender has closed the connection or it was {@link #reset}. A close
 * just before the heal may be seen too late, so reset the links of a killed server if its last words must be lost.
 */
public final class Links {
    /** A follower may call before its leader listens. Having accepted, the proxy must retry in its place. */
    private static final Duration LEADER_PATIENCE = Duration.ofSeconds(1);

    private record Direction(int from, int to) {}

    private final Map<Direction, Route> routes = new HashMap<>();
    private final Map<Direction, PeerPorts> proxies = new HashMap<>();
    private final Map<Tunnel, Direction> tunnels = new HashMap<>();
    private final List<ServerSocket> listeners = new ArrayList<>();
    private final Ports ports;
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        var thread = new Thread(task, "link");
        thread.setDaemon(true);
        return thread;
    });

    Links(List<PeerPorts> servers, Ports ports) {
        this.ports = ports;
        for (int from = 1; from <= servers.size(); from++) {
            for (int to = 1; to <= servers.size(); to++) {
                if (from != to) {
                    routes.put(new Direction(from, to), new Route());
                    proxies.put(new Direction(from, to), PeerPorts.reserve(ports));
                }
            }
        }
        proxies.forEach((direction, proxy) -> {
            PeerPorts callee = servers.get(direction.to - 1);
            Route there = route(direction.from, direction.to);
            Route back = route(direction.to, direction.from);
            var greeting = new ElectionGreeting(proxy(direction.to, direction.from).election());
            listen(proxy.quorum(), direction,
                    new Tunnel.Destination(callee.quorum(), there, back, LEADER_PATIENCE, in -> in));
            listen(proxy.election(), direction,
                    new Tunnel.Destination(callee.election(), there, back, Duration.ZERO, greeting));
        });
    }

    /** Cuts both directions. */
    public void cut(Server one, Server other) {
        cutOneWay(one, other);
        cutOneWay(other, one);
    }

    /** Open connections still carry bytes the other way. New ones cannot be made from either side. */
    public void cutOneWay(Server from, Server to) {
        route(from.id(), to.id()).setCut(true);
    }

    /** Cuts a server off from all the others. */
    public void isolate(Server server) {
        partition(List.of(server));
    }

    /** Cuts every link between this group and the rest. Call it again to split off further groups. */
    public void partition(Collection<Server> group) {
        List<Integer> ids = group.stream().map(Server::id).toList();
        routes.forEach((direction, route) -> {
            if (ids.contains(direction.from) != ids.contains(direction.to)) {
                route.setCut(true);
            }
        });
    }

    /** Adds latency to whatever is sent in one direction from now on. Order is kept. */
    public void delay(Server from, Server to, Duration latency) {
        route(from.id(), to.id()).setDelay(latency);
    }

    /** An address at which clients reach a server with this latency each way, whatever is cut or healed. */
    public synchronized String distantAddress(Server server, Duration latency) {
        var route = new Route();
        route.setDelay(latency);
        int port = ports.reserve();
        listen(port, new Direction(0, server.id()),
                new Tunnel.Destination(server.clientPort(), route, route, Duration.ZERO, in -> in));
        return Ports.HOST + ":" + port;
    }

    /** Ends every connection between the two with a TCP reset, even across a cut. New ones may follow. */
    public void reset(Server one, Server other) {
        resetIf(List.of(new Direction(one.id(), other.id()), new Direction(other.id(), one.id()))::contains);
    }

    /** Resets every connection of one server. */
    public void reset(Server server) {
        resetIf(direction -> direction.from == server.id() || direction.to == server.id());
    }

    private synchronized void resetIf(Predicate<Direction> chosen) {
        tunnels.forEach((tunnel, direction) -> {
            if (chosen.test(direction)) {
                tunnel.close(true);
            }
        });
    }

    /** Removes the cuts and delays between two servers. */
    public void heal(Server one, Server other) {
        heal(route(one.id(), other.id()));
        heal(route(other.id(), one.id()));
    }

    /** Removes every cut and delay. */
    public void heal() {
        routes.values().forEach(Links::heal);
    }

    private static void heal(Route route) {
        route.setDelay(Duration.ZERO);
        route.setCut(false);
    }

    /** The ports on which one server reaches another. */
    PeerPorts proxy(int from, int to) {
        return lookUp(proxies, from, to);
    }

    synchronized void close() {
        for (ServerSocket listener : listeners) {
            try {
                listener.close();
            } catch (IOException e) {
                throw new EnsembleException("Cannot close " + listener, e);
            }
        }
        tunnels.keySet().forEach(tunnel -> tunnel.close(true));
        threads.shutdownNow();
    }

    private Route route(int from, int to) {
        return lookUp(routes, from, to);
    }

    private static <T> T lookUp(Map<Direction, T> byDirection, int from, int to) {
        T value = byDirection.get(new Direction(from, to));
        if (value == null) {
            throw new EnsembleException("There is no link from server " + from + " to server " + to);
        }
        return value;
    }

    private void listen(int port, Direction direction, Tunnel.Destination destination) {
        try {
            var listener = new ServerSocket();
            listeners.add(listener);
            listener.bind(Ports.address(port));
            threads.execute(() -> {
                while (!listener.isClosed()) {
                    try {
                        admit(listener.accept(), direction, destination);
                    } catch (IOException lost) {
                        // Either the listener was closed, or this caller left and will call again.
                    }
                }
            });
        } catch (IOException e) {
            throw new EnsembleException("Cannot listen on port " + port, e);
        }
    }

    private synchronized void admit(Socket caller, Direction direction, Tunnel.Destination destination)
            throws IOException {
        if (threads.isShutdown()) {
            caller.close();
            return;
        }
        tunnels.keySet().removeIf(Tunnel::isClosed);
        var tunnel = new Tunnel(caller, destination, threads);
        tunnels.put(tunnel, direction);
        tunnel.open();
    }
}
