package orca.scenarios.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.admin.ZooKeeperAdmin;

/** Stock 3.9 clients for the tests of this package. */
final class Clients {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private Clients() {}

    static ZooKeeperAdmin connect(String hosts) throws IOException {
        ZooKeeperAdmin client = new ZooKeeperAdmin(hosts, 30_000, event -> { });
        awaitConnected(client);
        return client;
    }

    static void awaitConnected(ZooKeeper client) {
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(5)).until(() -> client.getState().isConnected());
    }

    /** Returns once the client's server has caught up, and every earlier callback and event has been delivered. */
    static void settle(ZooKeeper client) {
        CompletableFuture<Integer> done = new CompletableFuture<>();
        client.sync("/", (code, path, context) -> done.complete(code), null);
        assertThat(done).succeedsWithin(PATIENCE).isEqualTo(0);
    }

    static String create(ZooKeeper client, String path, CreateMode mode) throws KeeperException, InterruptedException {
        return client.create(path, new byte[0], Ids.OPEN_ACL_UNSAFE, mode);
    }
}
