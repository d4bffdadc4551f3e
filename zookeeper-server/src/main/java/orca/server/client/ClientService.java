package orca.server.client;

import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import orca.cad.Level;
import orca.cad.Policy;
import orca.cad.Replica;
import orca.server.storage.Database;
import orca.server.storage.LogEntry;
import orca.server.storage.Watches;
import orca.server.wire.Loop;
import orca.server.wire.Write;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.ServerAdapter;
import org.jspecify.annotations.Nullable;

/** Serves a server's clients for as long as it has one role. Closing it discards whatever output is held. */
public final class ClientService {
    private static final long MAX_WRITE_BYTES_IN_FLIGHT = 8L << 20;

    /** What the role provides. */
    public interface Host extends Sequencer {
        /** Has a turn run, and {@link #resume} called, before the main loop next sleeps. */
        void wake();

        /** The lines that this role adds to {@code mntr}. */
        Map<String, Object> metrics();
    }

    /** Everything that a waiting connection can be waiting for. */
    private record Horizon(long durable, long replicated, long barrier, long roomMade, boolean inContact) {}

    final ServerAdapter server;
    final Replica replica;
    final Policy policy;
    final DurabilityCheck check;
    final Host sequencer;
    final Counters counters;
    final Loop loop;

    private final ClientPort port;
    private final Watches watches;
    private final int maxWritesInFlight;
    private final LongObjectMap<ClientConnection> bySession = new LongObjectHashMap<>();
    private final Set<ClientConnection> waiting = new LinkedHashSet<>();
    private final Map<Executor, Lane> lanes = new HashMap<>();
    private final List<ClientConnection> touched = new ArrayList<>();

    private @Nullable Horizon horizon;
    private int writesInFlight;
    private long writeBytesInFlight;
    private long roomMade;
    private long lastTicket;

    public ClientService(ClientPort port, ServerAdapter server, Database database, Replica replica, Policy policy,
            Host host) {
        this.port = port;
        this.server = server;
        this.replica = replica;
        this.policy = policy;
        sequencer = host;
        watches = database.tree().watches();
        counters = port.counters();
        loop = port.loop();
        check = new DurabilityCheck(server, database, replica, policy);
        maxWritesInFlight = Math.max(1, server.getGlobalOutstandingLimit());
    }

    /** Applies the next transaction, and answers it if its client is here. */
    public void apply(LogEntry entry) {
        ClientConnection origin = bySession.get(entry.header().getClientId());
        if (origin == null || !origin.requests.apply(entry)) {
            check.apply(entry);
            if (origin != null && entry.header().getType() == OpCode.closeSession) {
                origin.close();
            }
        }
    }

    /** Has the waiting connections look again, if anything that they can wait for has moved. */
    public void resume(long nowNanos) {
        if (waiting.isEmpty()) {
            horizon = null;
            return;
        }
        Horizon now = new Horizon(replica.durableIndex(), replica.replicatedIndex(), replica.passedBarrier(), roomMade,
                replica.isInContact(nowNanos));
        if (!now.equals(horizon)) {
            horizon = now;
            waiting.forEach(this::markDirty);
        }
    }

    /** Hands over the id and timeout of each session that has shown life since the last call. */
    public void drainTouches(BiConsumer<Long, Integer> sink) {
        waiting.forEach(ClientConnection::keepAliveIfThrottled);
        for (ClientConnection connection : touched) {
            connection.touched = false;
            sink.accept(connection.getSessionId(), connection.getSessionTimeout());
        }
        touched.clear();
    }

    /** Lets each connection do whatever has become possible. */
    void progress(List<ClientConnection> connections) {
        boolean inContact = replica.isInContact(loop.nowNanos());
        if (!inContact) {
            // Contact may be back before a turn has seen that it was lost.
            horizon = null;
        }
        for (ClientConnection connection : connections) {
            if (connection.progress(inContact)) {
                waiting.add(connection);
            } else {
                waiting.remove(connection);
            }
        }
    }

    Lane lane(Executor eventLoop) {
        return lanes.computeIfAbsent(eventLoop, key -> new Lane(this, key));
    }

    void halt(Throwable cause) {
        port.halt(cause);
    }

    void closeSession(long sessionId) {
        ClientConnection connection = bySession.get(sessionId);
        if (connection != null) {
            connection.close();
        }
    }

    void bind(long sessionId, ClientConnection connection) {
        closeSession(sessionId);
        connection.setSessionId(sessionId);
        bySession.put(sessionId, connection);
    }

    long newSessionId() {
        long id = port.nextSessionId(server.getServerId());
        return server.getZKDatabase().getSessionWithTimeOuts().containsKey(id) ? newSessionId() : id;
    }

    void closed(ClientConnection connection) {
        if (connection.equals(bySession.get(connection.getSessionId()))) {
            bySession.remove(connection.getSessionId());
        }
        watches.removeAll(connection);
        port.closed(connection);
        markDirty(connection);
        // The writes that it had in flight no longer take up room.
        sequencer.wake();
    }

    void markDirty(ClientConnection connection) {
        if (!connection.dirty) {
            connection.dirty = true;
            connection.lane.add(connection);
        }
    }

    void touch(ClientConnection connection) {
        if (!connection.touched) {
            connection.touched = true;
            touched.add(connection);
        }
    }

    boolean mayRead() {
        return replica.mayRead(loop.nowNanos());
    }

    long requestBarrier() {
        long ticket = replica.requestBarrier();
        counters.barriers += ticket == lastTicket ? 0 : 1;
        lastTicket = ticket;
        sequencer.wake();
        return ticket;
    }

    boolean hasRoomForWrite() {
        return writesInFlight < maxWritesInFlight && writeBytesInFlight < MAX_WRITE_BYTES_IN_FLIGHT;
    }

    void submit(Write write, Level level, int bytes) {
        writesInFlight++;
        writeBytesInFlight += bytes;
        sequencer.submit(write, level);
    }

    void writeFinished(int bytes) {
        roomMade += hasRoomForWrite() ? 0 : 1;
        writesInFlight--;
        writeBytesInFlight -= bytes;
    }
}
