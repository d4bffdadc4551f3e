package orca.scenarios;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import orca.faults.ensemble.Server;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.HostProvider;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.data.Stat;

/** The stock client, which remembers every state that it was told of, with shorthands for text values. */
public class Client extends ZooKeeper {
    /** Outlasts every test, so that no stray expiry adds a transaction. */
    public static final Duration LONG_TIMEOUT = Duration.ofMinutes(10);

    private final Queue<KeeperState> states;

    /** Returns at once, before it is connected. */
    public Client(String hosts, Duration timeout, ZKClientConfig config, boolean canBeReadOnly) throws IOException {
        this(hosts, timeout, config, canBeReadOnly, new ConcurrentLinkedQueue<>());
    }

    /** For a subclass that picks its servers and follows its events itself. */
    protected Client(Server first, Duration timeout, long id, byte[] password, HostProvider servers, Watcher events)
            throws IOException {
        super(first.address(), (int) timeout.toMillis(), events, id, password, false, servers);
        states = new ConcurrentLinkedQueue<>();
    }

    private Client(String hosts, Duration timeout, ZKClientConfig config, boolean canBeReadOnly,
            Queue<KeeperState> states) throws IOException {
        super(hosts, (int) timeout.toMillis(), event -> states.add(event.getState()), canBeReadOnly, config);
        this.states = states;
    }

    public static Client connect(Server server) throws IOException {
        return connect(server.address(), LONG_TIMEOUT);
    }

    public static Client connect(String hosts, Duration timeout) throws IOException {
        return new Client(hosts, timeout, new ZKClientConfig(), false).await(KeeperState.SyncConnected);
    }

    public static byte[] bytes(String value) {
        return value.getBytes(UTF_8);
    }

    /** Live, so a test may clear it. */
    public Queue<KeeperState> states() {
        return states;
    }

    public Client await(KeeperState state) {
        Clients.patiently().pollInterval(Duration.ofMillis(5)).until(() -> states.contains(state));
        return this;
    }

    /** Returns once its server has caught up, and every earlier callback and event has been delivered. */
    public void settle() {
        CompletableFuture<Integer> done = new CompletableFuture<>();
        sync("/", (code, path, context) -> done.complete(code), null);
        assertThat(done).succeedsWithin(Clients.PATIENCE).isEqualTo(0);
    }

    /** Creates a node that holds "old". */
    public String add(String path) throws KeeperException, InterruptedException {
        return add(path, CreateMode.PERSISTENT);
    }

    public String add(String path, CreateMode mode) throws KeeperException, InterruptedException {
        return create(path, bytes("old"), Ids.OPEN_ACL_UNSAFE, mode);
    }

    public String add(String path, String value) throws KeeperException, InterruptedException {
        return create(path, bytes(value), Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }

    public Stat write(String path, String value) throws KeeperException, InterruptedException {
        return setData(path, bytes(value), -1);
    }

    public String read(String path) throws KeeperException, InterruptedException {
        return new String(getData(path, false, null), UTF_8);
    }

    public Map<String, Stat> topLevel() throws KeeperException, InterruptedException {
        Map<String, Stat> stats = new TreeMap<>();
        for (String child : getChildren("/", false)) {
            stats.put("/" + child, exists("/" + child, false));
        }
        return stats;
    }

    /** Leaves without a word to the server. Closing the session would flush its writes, and needs a server. */
    @Override
    public void close() {
        getTestable().injectSessionExpiration();
    }

    /** Asks the server to close the session, and waits for its reply. */
    public void closeSession() throws InterruptedException {
        super.close();
    }
}
