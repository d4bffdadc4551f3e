package orca.scenarios.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Stock clients that are closed when the test ends. */
final class Clients implements AfterEachCallback {
    /** A handle, and every state that it has been told of. */
    record Client(ZooKeeper zk, Queue<KeeperState> states) {
        ZooKeeper await(KeeperState state) {
            patiently().until(() -> states.contains(state));
            return zk;
        }
    }

    private static final int SESSION_MILLIS = 30_000;

    private final List<ZooKeeper> opened = new ArrayList<>();

    static ConditionFactory patiently() {
        return await().atMost(Duration.ofSeconds(90)).pollInSameThread();
    }

    static void create(ZooKeeper zk, String path, String data) throws KeeperException, InterruptedException {
        zk.create(path, data.getBytes(UTF_8), Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }

    ZooKeeper connect(String address) throws IOException {
        return open(address, new ZKClientConfig(), false).await(KeeperState.SyncConnected);
    }

    Client open(String address, ZKClientConfig config, boolean canBeReadOnly) throws IOException {
        Queue<KeeperState> states = new ConcurrentLinkedQueue<>();
        ZooKeeper zk = new ZooKeeper(address, SESSION_MILLIS, event -> states.add(event.getState()), canBeReadOnly,
                config);
        opened.add(zk);
        return new Client(zk, states);
    }

    /** In the background, since a handle whose servers are gone takes a second or two to notice. */
    @Override
    public void afterEach(ExtensionContext context) {
        for (ZooKeeper zk : opened) {
            new Thread(() -> {
                try {
                    zk.close();
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            }).start();
        }
    }
}
