package orca.reproduce.measure;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import orca.load.Sessions;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooKeeper;

/** A serving ensemble of one system, here or elsewhere. */
interface Deployment extends AutoCloseable {
    int DELETE_BATCH = 500;

    /** Deletes a subtree that others may be changing, and returns whether it is gone. */
    static boolean delete(ZooKeeper session, String path) throws InterruptedException, KeeperException {
        try {
            return ZKUtil.deleteRecursive(session, path, DELETE_BATCH);
        } catch (KeeperException.NoNodeException changed) {
            return session.exists(path, false) == null;
        }
    }

    /** {@code host:port} of each server, with no latency added. */
    List<String> servers();

    /** Where a client finds a server: from that server's site, or from another. */
    String route(String server, boolean fromAfar);

    /** The CPU time of the servers and the clients so far, if they share this machine. */
    Optional<Duration> cpuTime();

    /** The prefix of every path that a measurement may use. What is under it goes on close. */
    String root();

    /** A session on each server, for setting up. */
    Sessions control();

    /** Leaves nothing for the next measurement to pay for. */
    void tidy() throws InterruptedException;

    /** Keeps its servers off this machine's cores until {@link #thaw}. */
    default void freeze() {}

    default void thaw() throws InterruptedException {}

    @Override
    void close();
}
