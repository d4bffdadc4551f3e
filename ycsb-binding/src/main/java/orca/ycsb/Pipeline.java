package orca.ycsb;

import java.util.Map;
import java.util.function.Consumer;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import site.ycsb.ByteIterator;
import site.ycsb.Status;

/**
 * The calls of a {@link ZooKeeperBinding}, on whole records, for keeping many in flight on its session.
 * Each returns at once, and later reports to {@code done} on the session's one event thread.
 * A key that cannot name a znode is an {@link IllegalArgumentException}.
 */
public final class Pipeline {
    private final Session session;
    private final ZooKeeper client;

    Pipeline(Session session) {
        this.session = session;
        if (!(session.znodes() instanceof StockZnodes stock)) {
            throw new IllegalStateException("A pipeline has no levels; leave out " + ZooKeeperBinding.CONSISTENCY
                    + " and " + ZooKeeperBinding.DURABLE);
        }
        client = stock.client();
    }

    public void read(String key, Map<String, ByteIterator> result, Consumer<Status> done) {
        client.getData(session.pathOf(key), session.settings().watch(), (code, path, context, data, stat) ->
                done.accept(code == Code.OK.intValue() ? RecordCodec.decode(data, null, result) : Outcomes.of(code)),
                null);
    }

    /** Replaces a record that is already there. */
    public void insert(String key, Map<String, ByteIterator> values, Consumer<Status> done) {
        byte[] data = RecordCodec.encode(values);
        client.create(session.pathOf(key), data, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT,
                (code, path, context, name) -> {
                    if (code == Code.NODEEXISTS.intValue()) {
                        write(key, data, done);
                    } else {
                        done.accept(Outcomes.of(code));
                    }
                }, null);
    }

    /** Makes {@code values} the whole of an existing record, in one blind write. */
    public void replace(String key, Map<String, ByteIterator> values, Consumer<Status> done) {
        write(key, RecordCodec.encode(values), done);
    }

    public void delete(String key, Consumer<Status> done) {
        client.delete(session.pathOf(key), ZooKeeperBinding.ANY_VERSION,
                (code, path, context) -> done.accept(Outcomes.of(code)), null);
    }

    /** Completes once this session's server has caught up with the leader. */
    public void sync(Consumer<Status> done) {
        client.sync("/", (code, path, context) -> done.accept(Outcomes.of(code)), null);
    }

    private void write(String key, byte[] data, Consumer<Status> done) {
        client.setData(session.pathOf(key), data, ZooKeeperBinding.ANY_VERSION,
                (code, path, context, stat) -> done.accept(Outcomes.of(code)), null);
    }
}
