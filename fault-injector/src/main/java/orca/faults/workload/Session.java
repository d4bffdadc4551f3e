package orca.faults.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import orca.faults.ensemble.Server;
import orca.faults.history.Call;
import orca.faults.history.Kind;
import orca.faults.history.Operation;
import orca.faults.history.Outcome;
import orca.faults.history.Recorder;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;

/**
 * One session of the stock client, with every call recorded. Answers and events are both recorded on the client's
 * event thread, so the history has them in the order in which an application would see them.
 */
final class Session {
    static final Duration TIMEOUT = Duration.ofSeconds(8);

    private final String client;
    private final Recorder recorder;
    private final ServerChoice servers;
    private final ZooKeeper handle;
    private final Map<String, Integer> watchedVersions = new HashMap<>();
    private long id;
    private int connection;
    private int server;
    private volatile boolean connected;

    Session(String client, List<Server> allowed, long seed, Recorder recorder) throws IOException {
        this.client = client;
        this.recorder = recorder;
        servers = new ServerChoice(allowed, seed);
        synchronized (this) {
            handle = new ZooKeeper(allowed.get(0).address(), (int) TIMEOUT.toMillis(), this::onEvent, false, servers);
        }
    }

    /** For calls that are not recorded one by one. */
    ZooKeeper handle() {
        return handle;
    }

    boolean isConnected() {
        return connected && isAlive();
    }

    boolean isAlive() {
        return handle.getState().isAlive();
    }

    CompletableFuture<Operation> read(String register, boolean watch) {
        var result = new CompletableFuture<Operation>();
        Call call = begin(Kind.READ, register);
        handle.getData(register, watch, (code, path, context, data, stat) -> {
            if (code == Code.OK.intValue()) {
                call.value(new String(data, UTF_8)).version(stat.getVersion()).zxid(stat.getMzxid()).watch(watch);
            }
            result.complete(endRead(call, code));
        }, null);
        return result;
    }

    CompletableFuture<Operation> list(String parent, boolean watch) {
        var result = new CompletableFuture<Operation>();
        Call call = begin(Kind.LIST, parent);
        handle.getChildren(parent, watch, (code, path, context, children, stat) -> {
            if (code == Code.OK.intValue()) {
                call.items(children).version(children.size()).zxid(stat.getPzxid()).watch(watch);
            }
            result.complete(endRead(call, code));
        }, null);
        return result;
    }

    CompletableFuture<Operation> write(String register, String value) {
        return set(begin(Kind.WRITE, register), register, value, -1);
    }

    CompletableFuture<Operation> compareAndSet(String register, int expected, String value) {
        return set(begin(Kind.CAS, register).version(expected + 1), register, value, expected);
    }

    CompletableFuture<Operation> add(String parent, String child) {
        var result = new CompletableFuture<Operation>();
        Call call = begin(Kind.ADD, parent).value(child);
        handle.create(parent + "/" + child, new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT,
                (code, path, context, name) -> result.complete(end(call, code)), null);
        return result;
    }

    CompletableFuture<Operation> sync() {
        var result = new CompletableFuture<Operation>();
        Call call = begin(Kind.SYNC, "/");
        handle.sync("/", (code, path, context) -> result.complete(end(call, code)), null);
        return result;
    }

    synchronized Call begin(Kind kind, String path) {
        return recorder.begin(client, kind, path).via(id, connection, server);
    }

    void close() throws InterruptedException {
        handle.close();
    }

    private CompletableFuture<Operation> set(Call call, String register, String value, int expected) {
        var result = new CompletableFuture<Operation>();
        call.value(value);
        handle.setData(register, value.getBytes(UTF_8), expected, (code, path, context, stat) -> {
            if (code == Code.OK.intValue()) {
                // A compare-and-set keeps the version that it asked for, so that a server's other answer shows.
                call.zxid(stat.getMzxid()).version(expected < 0 ? stat.getVersion() : expected + 1);
            }
            result.complete(end(call, code));
        }, null);
        return result;
    }

    private synchronized Operation endRead(Call call, int code) {
        Operation read = code == Code.NONODE.intValue() ? end(call.version(-1), Code.OK.intValue()) : end(call, code);
        if (read.watch() && read.kind() == Kind.READ) {
            watchedVersions.putIfAbsent(read.path(), read.version());
        }
        return read;
    }

    private synchronized Operation end(Call call, int number) {
        call.via(id, connection, server);
        Code code = Code.get(number);
        if (code == Code.OK) {
            return recorder.end(call, Outcome.OK);
        }
        return recorder.end(call.error(code.name()), code == Code.BADVERSION ? Outcome.FAILED : Outcome.UNKNOWN);
    }

    private synchronized void onEvent(WatchedEvent event) {
        if (event.getType() != EventType.None) {
            Integer watched = watchedVersions.remove(event.getPath());
            boolean changed = event.getType() == EventType.NodeDataChanged;
            Call call = begin(Kind.EVENT, event.getPath()).value(event.getType().name());
            recorder.end(call.version(watched != null && changed ? watched + 1 : 0), Outcome.OK);
        } else if (event.getState() == KeeperState.SyncConnected) {
            id = handle.getSessionId();
            connection++;
            server = servers.current();
            connected = true;
        } else {
            connected = false;
        }
    }
}
