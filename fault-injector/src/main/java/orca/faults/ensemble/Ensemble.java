package orca.faults.ensemble;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Real server processes on loopback. None outlives {@link #close} or this JVM's exit.
 *
 * <pre>{@code
 * try (var ensemble = Ensemble.builder().voters(3).config("orca.mode", "orca").start()) {
 *     ensemble.awaitLeader().kill();
 *     Server next = ensemble.awaitLeader();
 * }
 * }</pre>
 */
public final class Ensemble implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final Duration CLOSE_GRACE = Duration.ofSeconds(10);
    private static final long POLL_MILLIS = 50;

    private final Ports ports = new Ports();
    private final List<Server> servers = new ArrayList<>();
    private final Home home;
    private final @Nullable Links links;
    private final ExitHook exitHook;

    Ensemble(EnsembleBuilder spec) {
        home = new Home(spec.directory, spec.voters);
        List<PeerPorts> peers = Stream.generate(() -> PeerPorts.reserve(ports)).limit(spec.size()).toList();
        links = spec.proxiedLinks ? new Links(peers, ports) : null;
        for (int id = 1; id <= spec.size(); id++) {
            Map<String, String> membership = new LinkedHashMap<>();
            for (int peer = 1; spec.size() > 1 && peer <= spec.size(); peer++) {
                PeerPorts seen = links == null || peer == id ? peers.get(peer - 1) : links.proxy(id, peer);
                membership.put("server." + peer, seen.address() + (peer > spec.voters ? ":observer" : ""));
            }
            if (id > spec.voters) {
                membership.put("peerType", "observer");
            }
            int clientPort = spec.firstClientPort == 0 ? ports.reserve() : ports.reserve(spec.firstClientPort + id - 1);
            servers.add(new Server(id, clientPort, home.path().resolve("server-" + id), membership, spec));
        }
        exitHook = new ExitHook(this::shutDown);
    }

    public static EnsembleBuilder builder() {
        return new EnsembleBuilder();
    }

    public Path directory() {
        return home.path();
    }

    /** Voters, then observers, in the order of their ids. */
    public List<Server> servers() {
        return List.copyOf(servers);
    }

    /** Ids start at 1. */
    public Server server(int id) {
        if (id < 1 || id > servers.size()) {
            throw new EnsembleException("There is no server " + id + " among " + servers.size());
        }
        return servers.get(id - 1);
    }

    /** Needs {@link EnsembleBuilder#proxiedLinks}. */
    public Links links() {
        if (links == null) {
            throw new EnsembleException("This ensemble was built without proxiedLinks()");
        }
        return links;
    }

    /** A loopback port that no other ensemble takes while this one is open. */
    public int sparePort() {
        return ports.reserve();
    }

    public String connectString() {
        return servers.stream().map(Server::address).collect(Collectors.joining(","));
    }

    /** Starts every server that is down, without waiting for it to serve. */
    public void startAll() {
        servers.stream().filter(server -> !server.isRunning()).forEach(Server::start);
    }

    /** Sends SIGTERM to all at once, and waits for them to exit. */
    public void stopAll() {
        servers.forEach(Server::terminate);
        servers.forEach(Server::stop);
    }

    public void killAll() {
        kill(servers);
    }

    /** Sends SIGKILL to these at once, so that none has time to react to another's death. */
    public void kill(Collection<Server> victims) {
        victims.forEach(Server::sendKill);
        victims.forEach(Server::kill);
    }

    /** The servers that follow right now. */
    public List<Server> followers() {
        return servers.stream().filter(server -> server.role() == Role.FOLLOWER).toList();
    }

    /** Waits until exactly one server leads. A standalone server counts as the leader. */
    public Server awaitLeader() {
        return awaitLeader(servers);
    }

    /** Waits until exactly one of these leads: say, of the majority side of a partition. */
    public Server awaitLeader(Collection<Server> among) {
        return await("a leader", among, PATIENCE, () -> {
            List<Server> leaders = among.stream().filter(server -> server.role().leads()).toList();
            return leaders.size() == 1 ? Optional.of(leaders.get(0)) : Optional.empty();
        });
    }

    /** Waits until every server serves, except those that were stopped, killed, paused or never started. */
    public void awaitServing() {
        awaitServing(servers.stream()
                .filter(server -> (server.isRunning() && !server.isPaused()) || server.hasFailed())
                .toList(), PATIENCE);
    }

    /** Fails at once, with the server's own error, if one of these exits. */
    public void awaitServing(Collection<Server> expected, Duration timeout) {
        await("all servers to serve", expected, timeout, () -> Optional.of(expected)
                .filter(all -> all.stream().allMatch(server -> server.role() != Role.NOT_SERVING)));
    }

    /** Stops every server, with SIGTERM if the directory is kept. */
    @Override
    public void close() {
        exitHook.close();
    }

    private void shutDown() {
        try (home; ports) {
            servers.forEach(Server::retire);
            try {
                if (!home.isTemporary()) {
                    servers.forEach(Server::terminate);
                    servers.forEach(server -> server.exitsWithin(CLOSE_GRACE));
                }
            } finally {
                killAll();
                if (links != null) {
                    links.close();
                }
            }
        }
    }

    private static <T> T await(String what, Collection<Server> watched, Duration timeout, Supplier<Optional<T>> probe) {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        while (true) {
            Optional<T> result = probe.get();
            if (result.isPresent()) {
                return result.get();
            }
            Optional<Server> failed = watched.stream().filter(Server::hasFailed).findFirst();
            if (failed.isPresent()) {
                throw new EnsembleException(failed.get().diagnosis());
            }
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new EnsembleException("Waited " + timeout.toSeconds() + " s for " + what + ".\n"
                        + watched.stream().map(Server::diagnosis).collect(Collectors.joining("\n")));
            }
            try {
                Thread.sleep(POLL_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new EnsembleException("Stopped waiting for " + what, e);
            }
        }
    }
}
