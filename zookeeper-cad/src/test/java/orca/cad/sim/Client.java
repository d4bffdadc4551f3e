package orca.cad.sim;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Behaves as ZooKeeper's client does: it pipelines calls, remembers the last header, and presents that and its
 * watches when it reconnects. Told that its session expired, it starts another.
 */
public final class Client {
    private final World world;
    private final int id;
    private final IOException connectionLoss = new IOException("Connection lost");
    private final Queue<Call> pending = new ArrayDeque<>();
    private final SortedSet<String> watches = new TreeSet<>();
    private final List<String> events = new ArrayList<>();
    private @Nullable Socket socket;
    private boolean welcomed;
    private long lastSeenIndex;
    private long heardAtNanos;
    private int calls;
    private int expiries;

    Client(World world, int id) {
        this.world = world;
        this.id = id;
    }

    /** Moves to a server. Calls in flight fail; later ones wait for the reconnect to complete. */
    public Client connect(Server server) {
        disconnect();
        Socket fresh = new Socket(world, Network.CLIENTS, Runnable::run, this::receive, this::disconnect);
        if (server.accept(fresh)) {
            socket = fresh;
            heardAtNanos = world.scheduler.nowNanos();
            Connection.Hello hello = new Connection.Hello(lastSeenIndex, List.copyOf(watches));
            welcomed = hello.isNewSession();
            fresh.send(hello);
        }
        return this;
    }

    public CompletableFuture<String> read(String path) {
        return call(Call.Kind.READ, path, "");
    }

    public CompletableFuture<String> watch(String path) {
        return call(Call.Kind.WATCH, path, "");
    }

    public CompletableFuture<String> write(String path, String value) {
        return call(Call.Kind.BLIND_WRITE, path, value);
    }

    public CompletableFuture<String> writeConditionally(String path, String value) {
        return call(Call.Kind.CONDITIONAL_WRITE, path, value);
    }

    /** The paths of the watch events received so far. */
    public List<String> events() {
        return List.copyOf(events);
    }

    public boolean isConnected() {
        return socket != null && welcomed;
    }

    public boolean wasExpired() {
        return expiries > 0;
    }

    public long lastSeenIndex() {
        return lastSeenIndex;
    }

    @Override
    public String toString() {
        return "client " + id;
    }

    CompletableFuture<String> call(Call.Kind kind, String path, String value) {
        if (socket == null) {
            return CompletableFuture.failedFuture(connectionLoss);
        }
        Call call = new Call(this, ++calls, kind, path, value);
        if (pending.isEmpty() && welcomed) {
            heardAtNanos = world.scheduler.nowNanos();
        }
        pending.add(call);
        world.monitors.invoked(call);
        if (welcomed) {
            socket.send(call);
        }
        return call.result;
    }

    int callsInFlight() {
        return pending.size();
    }

    /** Whether it has no server, or one that has owed it an answer for this long. */
    boolean isStranded(long patienceNanos) {
        boolean waits = !welcomed || !pending.isEmpty();
        return socket == null || (waits && world.scheduler.nowNanos() - heardAtNanos > patienceNanos);
    }

    private void receive(Object message) {
        Connection.Packet packet = (Connection.Packet) message;
        heardAtNanos = world.scheduler.nowNanos();
        world.monitors.answered(this, packet.answer());
        if (packet.answer() instanceof Answer.Reply reply) {
            lastSeenIndex = packet.headerIndex();
            if (reply.call().kind == Call.Kind.WATCH) {
                watches.add(reply.call().path);
            }
            pending.remove().result.complete(reply.entry().value());
        } else if (packet.answer() instanceof Answer.WatchEvent event) {
            watches.remove(event.entry().path());
            events.add(event.entry().path());
        } else if (packet.answer() instanceof Answer.Welcome welcome && welcome.expired()) {
            expiries++;
            lastSeenIndex = 0;
            watches.clear();
            disconnect();
        } else {
            welcomed = true;
            pending.forEach(socket::send);
        }
    }

    private void disconnect() {
        if (socket != null) {
            socket.close();
            socket = null;
        }
        while (!pending.isEmpty()) {
            pending.remove().result.completeExceptionally(connectionLoss);
        }
    }
}
