package orca.scenarios.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import orca.faults.ensemble.Server;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;

/** A session that keeps creating nodes, whatever happens to its server, and remembers which were acknowledged. */
final class SteadyWriter implements AutoCloseable {
    private final ZooKeeper client;
    private final String root;
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final Thread thread = new Thread(this::write);
    private volatile boolean stopped;

    SteadyWriter(Server server) throws Exception {
        client = Clients.connect(server.address());
        root = Clients.create(client, "/writer-" + server.id(), CreateMode.PERSISTENT);
        Clients.create(client, root + "/alive", CreateMode.EPHEMERAL);
        thread.start();
    }

    void awaitProgress() {
        int target = acknowledged.size() + 5;
        await().atMost(Clients.PATIENCE).until(() -> acknowledged.size() >= target);
    }

    /** Stops, and checks the same session still has its ephemeral node and all that it wrote. */
    void assertNothingLost() throws Exception {
        stopped = true;
        thread.join();
        Clients.settle(client);
        assertThat(new HashSet<>(client.getChildren(root, false))).contains("alive").containsAll(acknowledged);
    }

    @Override
    public void close() throws InterruptedException {
        stopped = true;
        thread.join();
        client.close();
    }

    private void write() {
        for (int next = 0; !stopped && client.getState().isAlive(); next++) {
            try {
                Clients.create(client, root + "/" + next, CreateMode.PERSISTENT);
                acknowledged.add(Integer.toString(next));
                // Paces the load, and takes the path of a sync through each kind of server.
                client.sync(root);
                TimeUnit.MILLISECONDS.sleep(10);
            } catch (KeeperException e) {
                // Its server is away, and the write may or may not have happened.
                continue;
            } catch (InterruptedException e) {
                return;
            }
        }
    }
}
