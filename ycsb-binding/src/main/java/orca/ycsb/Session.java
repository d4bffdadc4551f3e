package orca.ycsb;

import java.io.IOException;
import orca.client.Consistency;
import org.apache.zookeeper.KeeperException;
import site.ycsb.DBException;

/** A connected client whose chroot exists. The handle itself has no chroot, or it could not have made one. */
record Session(Znodes znodes, BindingSettings settings) {
    static Session open(BindingSettings settings) throws DBException {
        Consistency level = settings.consistency();
        Session session = null;
        boolean ready = false;
        try {
            session = new Session(
                    level == null ? StockZnodes.connect(settings) : OrcaZnodes.connect(settings, level), settings);
            session.makePath(settings.chroot());
            ready = true;
            return session;
        } catch (IOException | IllegalArgumentException e) {
            throw new DBException("Cannot connect to " + settings.servers() + ": " + e.getMessage(), e);
        } catch (KeeperException e) {
            throw new DBException("Cannot make the chroot " + settings.chroot() + ": " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new DBException("Interrupted while connecting to " + settings.servers(), e);
        } finally {
            if (!ready && session != null) {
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
        znodes.close();
    }

    private void makePath(String path) throws KeeperException, InterruptedException {
        // Asking first spares a user who may not write above an existing chroot.
        if (path.isEmpty() || znodes.exists(path)) {
            return;
        }
        makePath(path.substring(0, path.lastIndexOf('/')));
        try {
            znodes.create(path, new byte[0]);
        } catch (KeeperException.NodeExistsException expected) {
            // Another thread was quicker.
        }
    }
}
