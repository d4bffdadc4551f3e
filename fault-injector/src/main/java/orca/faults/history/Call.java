package orca.faults.history;

import java.util.List;

/** An operation that has been invoked, and gathers its result. */
public final class Call {
    private final int id;
    private final String client;
    private final Kind kind;
    private final String path;
    private final long invokedMicros;
    private long session;
    private int connection;
    private int server;
    private String error = "";
    private String value = "";
    private int version;
    private long zxid;
    private boolean watch;
    private String level = "";
    private List<String> items = List.of();

    public Call(int id, String client, Kind kind, String path, long invokedMicros) {
        this.id = id;
        this.client = client;
        this.kind = kind;
        this.path = path;
        this.invokedMicros = invokedMicros;
    }

    public Call via(long sessionId, int connectionNumber, int serverId) {
        session = sessionId;
        connection = connectionNumber;
        server = serverId;
        return this;
    }

    public Call error(String error) {
        this.error = error;
        return this;
    }

    public Call value(String value) {
        this.value = value;
        return this;
    }

    public Call version(int version) {
        this.version = version;
        return this;
    }

    public Call zxid(long zxid) {
        this.zxid = zxid;
        return this;
    }

    public Call watch(boolean watch) {
        this.watch = watch;
        return this;
    }

    public Call level(String level) {
        this.level = level;
        return this;
    }

    public Call items(List<String> items) {
        this.items = items;
        return this;
    }

    public Operation complete(Outcome outcome, long completedMicros) {
        return new Operation(id, client, session, connection, server, kind, path, outcome, error, invokedMicros,
                completedMicros, value, version, zxid, watch, level, List.copyOf(items));
    }
}
