package orca.scenarios.recovery;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import orca.faults.ensemble.Server;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/** The stock client, on one server. */
final class Client extends ZooKeeper {
    Client(Server server) throws IOException {
        this(server, Duration.ofMinutes(10));
    }

    Client(Server server, Duration timeout) throws IOException {
        super(server.address(), (int) timeout.toMillis(), event -> { });
        Checks.soon().until(() -> getState().isConnected());
    }

    void add(String path) throws KeeperException, InterruptedException {
        create(path, new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }

    Map<String, Stat> topLevel() throws KeeperException, InterruptedException {
        Map<String, Stat> stats = new TreeMap<>();
        for (String child : getChildren("/", false)) {
            stats.put("/" + child, exists("/" + child, false));
        }
        return stats;
    }

    /** Leaves without closing the session, which would flush its writes and needs a server. */
    @Override
    public void close() {
        getTestable().injectSessionExpiration();
    }
}
