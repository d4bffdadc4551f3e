package orca.examples;

import java.nio.ByteBuffer;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;

/**
 * Location tracking: users report where they are, and others follow them. It keeps no state of its own, so any
 * request may use any session, on any server. In {@code orca} mode a report is acknowledged from memory, and still
 * nobody is ever seen to jump back to an earlier position.
 */
public final class Locations {
    private final String root;

    /** Where a user was at a time. */
    public record Position(long time, double latitude, double longitude) {
        private static final int BYTES = Long.BYTES + 2 * Double.BYTES;

        private byte[] encode() {
            return ByteBuffer.allocate(BYTES).putLong(time).putDouble(latitude).putDouble(longitude).array();
        }

        private static Position decode(byte[] bytes) {
            ByteBuffer fields = ByteBuffer.wrap(bytes);
            return new Position(fields.getLong(), fields.getDouble(), fields.getDouble());
        }
    }

    /** Keeps a znode for each user under {@code root}, which must exist. */
    public Locations(String root) {
        this.root = root;
    }

    public void register(ZooKeeper session, String user, Position start) throws KeeperException, InterruptedException {
        session.create(path(user), start.encode(), Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }

    /** A blind write: the last report wins. */
    public void report(ZooKeeper session, String user, Position now) throws KeeperException, InterruptedException {
        session.setData(path(user), now.encode(), -1);
    }

    public Position locate(ZooKeeper session, String user) throws KeeperException, InterruptedException {
        return Position.decode(session.getData(path(user), false, null));
    }

    private String path(String user) {
        return root + "/" + user;
    }
}
