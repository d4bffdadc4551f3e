package orca.scenarios.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import orca.faults.ensemble.Server;
import orca.scenarios.Client;
import orca.scenarios.Clients;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;

/** A session that keeps creating nodes, whatever happens to its server, and remembers which were acknowledged. */
final class SteadyWriter implements AutoCloseable {
    private final Client client;
    private final String root;
    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final Thread thread = new Thread(this::write);
    private volatile boolean stopped;

    SteadyWriter(Server server) throws Exception {
        client = Client.connect(server);
        root = client.add("/writer-" + server.id());
        client.add(root + "/alive", CreateMode.EPHEMERAL);
        thread.start();
    }

    byte[] password() {
        return client.getSessionPasswd();
    }

    void awaitProgress() {
        int target = acknowledged.size() + 5;
        Clients.patiently().until(() -> acknowledged.size() >= target);
    }

    /** Stops, and checks the same session still has its ephemeral node and all that it wrote. */
    void assertNothingLost() throws Exception {
        stopped = true;
        thread.join();
        client.settle();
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
                client.add(root + "/" + next);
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
