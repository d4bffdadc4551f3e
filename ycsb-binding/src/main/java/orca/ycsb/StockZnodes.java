package orca.ycsb;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import site.ycsb.DBException;

/** One session of the stock client. */
record StockZnodes(ZooKeeper client, boolean watch) implements Znodes {

    static StockZnodes connect(BindingSettings settings) throws DBException, IOException, InterruptedException {
        var connected = new CountDownLatch(1);
        var znodes = new StockZnodes(new ZooKeeper(settings.servers(), settings.sessionTimeoutMillis(), event -> {
            if (event.getState() == KeeperState.SyncConnected) {
                connected.countDown();
            }
        }), settings.watch());
        boolean ready = false;
        try {
            ready = connected.await(settings.sessionTimeoutMillis(), TimeUnit.MILLISECONDS);
        } finally {
            if (!ready) {
                znodes.close();
            }
        }
        if (!ready) {
            throw new DBException("No session with " + settings.servers() + " after "
                    + settings.sessionTimeoutMillis() + " ms; is a server running there?");
        }
        return znodes;
    }

    @Override
    public byte @Nullable [] getData(String path, @Nullable Stat stat) throws KeeperException, InterruptedException {
        return client.getData(path, watch, stat);
    }

    @Override
    public boolean exists(String path) throws KeeperException, InterruptedException {
        return client.exists(path, false) != null;
    }

    @Override
    public void create(String path, byte[] data) throws KeeperException, InterruptedException {
        client.create(path, data, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }

    @Override
    public void setData(String path, byte[] data, int version) throws KeeperException, InterruptedException {
        client.setData(path, data, version);
    }

    @Override
    public void delete(String path) throws KeeperException, InterruptedException {
        client.delete(path, ZooKeeperBinding.ANY_VERSION);
    }

    @Override
    public void close() {
        try {
            client.close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
