package orca.cad.sim;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import orca.cad.EpochRecord;
import orca.cad.Policy;
import orca.cad.Replica;

/** The registers and the clients of one server in one epoch. */
final class Frontend {
    final Replica replica;
    final Answer.Source source;

    private final Server server;
    private final Role role;
    private final Map<String, Entry> registers = new HashMap<>();
    private final List<Connection> connections = new ArrayList<>();
    private int appliedCount;
    /** Runs ahead of the replica's while a batch is being applied. */
    private long appliedIndex;

    /** Starts with the whole log applied. */
    Frontend(Role role, Replica replica) {
        this.role = role;
        this.replica = replica;
        server = role.server;
        source = new Answer.Source(server.id(), role.epoch, new Policy(role.settings, server.configured()));
        apply(replica.appliedIndex());
    }

    void accept(Socket client) {
        Connection connection = new Connection(server, this);
        connection.socket.connect(client);
        connections.add(connection);
    }

    void apply(long index) {
        List<Entry> log = server.disk.log;
        while (appliedCount < log.size() && log.get(appliedCount).index() <= index) {
            Entry entry = log.get(appliedCount++);
            appliedIndex = entry.index();
            registers.put(entry.path(), entry);
            connections.forEach(connection -> connection.applied(entry));
        }
        appliedIndex = index;
    }

    void resume() {
        connections.removeIf(connection -> connection.socket.isClosed());
        connections.forEach(Connection::resume);
    }

    void submit(Role.Write write) {
        role.submit(write);
    }

    Entry get(String path) {
        Entry entry = registers.get(path);
        return entry == null ? Entry.absent(path) : entry;
    }

    EpochRecord epochRecord() {
        return Server.epochRecordOf(applied());
    }

    List<Entry> applied() {
        return server.disk.log.subList(0, appliedCount);
    }

    long appliedIndex() {
        return appliedIndex;
    }

    long nowNanos() {
        return server.nowNanos();
    }

    List<Socket> sockets() {
        return connections.stream().map(connection -> connection.socket).toList();
    }
}
