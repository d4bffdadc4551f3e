package orca.scenarios.consistency;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import orca.faults.ensemble.Server;
import orca.scenarios.Client;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.proto.SetWatches;

/** A client that is pinned to one server at a time. */
final class Session extends Client {
    private static final class Events implements Watcher {
        private final CompletableFuture<EventType> firstChange = new CompletableFuture<>();
        private volatile CompletableFuture<KeeperState> verdict = new CompletableFuture<>();

        @Override
        public void process(WatchedEvent event) {
            if (event.getType() != EventType.None) {
                firstChange.complete(event.getType());
            } else if (event.getState() == KeeperState.SyncConnected || event.getState() == KeeperState.Expired) {
                verdict.complete(event.getState());
            }
        }
    }

    final Server server;

    private final Steering steering;
    private final Events events;

    private Session(Server server, Duration timeout, long id, byte[] password, Steering steering, Events events)
            throws IOException {
        super(server, timeout, id, password, steering, events);
        this.server = server;
        this.steering = steering;
        this.events = events;
    }

    static Session open(Server server) throws IOException {
        return open(server, LONG_TIMEOUT);
    }

    static Session open(Server server, Duration timeout) throws IOException {
        var session = new Session(server, timeout, 0, new byte[16], new Steering(server), new Events());
        assertThat(Scenarios.result(session.events.verdict)).isEqualTo(KeeperState.SyncConnected);
        return session;
    }

    /** What the server says to a new handle that presents this session's id and password. */
    KeeperState resumeElsewhere() throws IOException {
        try (var handle = new Session(server, LONG_TIMEOUT, getSessionId(), getSessionPasswd(), new Steering(server),
                new Events())) {
            return Scenarios.result(handle.events.verdict);
        }
    }

    /** Drops the connection, and makes no other until {@link #reconnect}. */
    void disconnect() throws IOException {
        steering.hold();
        events.verdict = new CompletableFuture<>();
        getTestable().closeSocket();
        // The client notices only when it has something to send.
        assertThat(Scenarios.result(startRead("/"))).isEqualTo(Code.CONNECTIONLOSS.name());
    }

    /** Returns whether the server took the session back or called it expired. */
    KeeperState reconnect(Server to) {
        steering.release(to);
        return Scenarios.result(events.verdict);
    }

    @Override
    public void close() {
        super.close();
        steering.release(server);
    }

    EventType awaitWatchEvent() {
        return Scenarios.result(events.firstChange);
    }

    /** The zxid that the client would present on a reconnect. */
    long lastZxid() {
        return cnxn.getLastZxid();
    }

    /** Sends what the client sends after a reconnect, but on the connection that it has. */
    Code setWatches(String dataPath) throws InterruptedException {
        var request = new SetWatches(lastZxid(), List.of(dataPath), List.of(), List.of());
        return submit(OpCode.setWatches, request);
    }

    /** Sends a request past the client's own bookkeeping. */
    Code submit(int type, Record request) throws InterruptedException {
        return Code.get(cnxn.submitRequest(new RequestHeader(0, type), request, null, null).getErr());
    }

    /** Returns once the request is on its way. An error completes the result with the error's name. */
    CompletableFuture<String> startRead(String path) {
        var result = new CompletableFuture<String>();
        getData(path, false, (code, ignored, context, data, stat) -> result.complete(
                code == Code.OK.intValue() ? new String(data, StandardCharsets.UTF_8) : Code.get(code).name()), null);
        return result;
    }
}
