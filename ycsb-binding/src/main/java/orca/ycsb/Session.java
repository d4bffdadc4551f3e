package orca.ycsb;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import site.ycsb.DBException;

/** A connected client whose chroot exists. The handle itself has no chroot, or it could not have made one. */
record Session(ZooKeeper client, BindingSettings settings) {
    static Session open(BindingSettings settings) throws DBException {
        var connected = new CountDownLatch(1);
        Session session;
        try {
            session = new Session(new ZooKeeper(settings.servers(), settings.sessionTimeoutMillis(), event -> {
                if (event.getState() == KeeperState.SyncConnected) {
                    connected.countDown();
                }
            }), settings);
        } catch (IOException | IllegalArgumentException e) {
            throw new DBException("Cannot connect to " + settings.servers() + ": " + e.getMessage(), e);
        }
        boolean ready = false;
        try {
            if (!connected.await(settings.sessionTimeoutMillis(), TimeUnit.MILLISECONDS)) {
                throw new DBException("No session with " + settings.servers() + " after "
                        + settings.sessionTimeoutMillis() + " ms; is a server running there?");
            }
            session.makePath(settings.chroot());
            ready = true;
            return session;
        } catch (KeeperException e) {
            throw new DBException("Cannot make the chroot " + settings.chroot() + ": " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new DBException("Interrupted while connecting to " + settings.servers(), e);
        } finally {
            if (!ready) {
                session.close();
            }
        }
    }

    /** @throws IllegalArgumentException if the key cannot be the name of one znode */
    String pathOf(String key) {
        if (key.isEmpty() || key.indexOf('/') >= 0) {
            throw new IllegalArgumentException("A key is one znode name, not \"" + key + "\"");
        }
        return settings.chroot() + "/" + key;
    }

    void close() {
        try {
            client.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void makePath(String path) throws KeeperException, InterruptedException {
        // Asking first spares a user who may not write above an existing chroot.
        if (path.isEmpty() || client.exists(path, false) != null) {
            return;
        }
        makePath(path.substring(0, path.lastIndexOf('/')));
        try {
            client.create(path, new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        } catch (KeeperException.NodeExistsException expected) {
            // Another thread was quicker.
        }
    }
}
