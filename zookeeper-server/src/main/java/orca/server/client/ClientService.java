package orca.server.client;

import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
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
        /** Has {@link #progress} called before the event loop next sleeps. */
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
    private final Queue<ClientConnection> dirty = new ArrayDeque<>();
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

    /** Resumes what was waiting, and writes to the sockets. */
    public void progress(long nowNanos) {
        boolean inContact = replica.isInContact(nowNanos);
        if (!waiting.isEmpty()) {
            Horizon now = new Horizon(replica.durableIndex(), replica.replicatedIndex(), replica.passedBarrier(),
                    roomMade, inContact);
            if (!now.equals(horizon)) {
                horizon = now;
                waiting.forEach(this::markDirty);
            }
        } else {
            horizon = null;
        }
        for (ClientConnection connection = dirty.poll(); connection != null; connection = dirty.poll()) {
            connection.dirty = false;
            if (connection.progress(inContact)) {
                waiting.add(connection);
            } else if (!waiting.isEmpty()) {
                waiting.remove(connection);
            }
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
    }

    void markDirty(ClientConnection connection) {
        if (!connection.dirty) {
            connection.dirty = true;
            dirty.add(connection);
            sequencer.wake();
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
