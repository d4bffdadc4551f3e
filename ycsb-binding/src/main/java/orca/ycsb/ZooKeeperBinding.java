package orca.ycsb;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.Vector;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.DBException;
import site.ycsb.Status;

/** YCSB's view of a ZooKeeper ensemble: one session per thread and one znode per record. Tables are ignored. */
public final class ZooKeeperBinding extends DB {
    public static final String CONNECT_STRING = "zookeeper.connectString";
    public static final String SESSION_TIMEOUT = "zookeeper.sessionTimeout";
    public static final String WATCH_FLAG = "zookeeper.watchFlag";
    public static final String PIN_THREADS = "zookeeper.pinThreads";
    public static final String CONSISTENCY = "orca.consistency";
    public static final String DURABLE = "orca.durable";

    static final int ANY_VERSION = -1;

    private @Nullable Session session;

    @Override
    public void init() throws DBException {
        session = Session.open(BindingSettings.forNextThread(getProperties()));
    }

    @Override
    public void cleanup() {
        if (session != null) {
            session.close();
        }
    }

    /** Returns this session's calls in a form that does not wait, which YCSB's own interface lacks. */
    public Pipeline pipeline() {
        return new Pipeline(session());
    }

    @Override
    public Status read(String table, String key, @Nullable Set<String> fields, Map<String, ByteIterator> result) {
        return call(key, (client, path) -> RecordCodec.decode(client.getData(path, null), fields, result));
    }

    /** Replaces a record that is already there, so that a load can be repeated. */
    @Override
    public Status insert(String table, String key, Map<String, ByteIterator> values) {
        return call(key, (client, path) -> {
            byte[] data = RecordCodec.encode(values);
            try {
                client.create(path, data);
            } catch (KeeperException.NodeExistsException e) {
                client.setData(path, data, ANY_VERSION);
            }
            return Status.OK;
        });
    }

    /** An update of every field reads nothing: on ORCA a read would make the record durable, and pay for it. */
    @Override
    public Status update(String table, String key, Map<String, ByteIterator> values) {
        return call(key, (client, path) -> {
            byte[] data = RecordCodec.encode(values);
            if (!values.keySet().containsAll(session().settings().fieldNames())) {
                return merge(client, path, data);
            }
            client.setData(path, data, ANY_VERSION);
            return Status.OK;
        });
    }

    @Override
    public Status delete(String table, String key) {
        return call(key, (client, path) -> {
            client.delete(path);
            return Status.OK;
        });
    }

    /** Children have no order and come all at once, so a scan would measure the listing of every key. */
    @Override
    @SuppressWarnings("NonApiType") // The signature is YCSB's.
    public Status scan(String table, String startKey, int count, @Nullable Set<String> fields,
            Vector<HashMap<String, ByteIterator>> result) {
        return Status.NOT_IMPLEMENTED;
    }

    /** Compares and sets, so that two threads that change different fields of a record both succeed. */
    private Status merge(Znodes client, String path, byte[] changes) throws KeeperException, InterruptedException {
        while (true) {
            var stat = new Stat();
            var fields = new HashMap<String, ByteIterator>();
            Status read = RecordCodec.decode(client.getData(path, stat), null, fields);
            if (!read.isOk()) {
                return read;
            }
            RecordCodec.decode(changes, null, fields);
            try {
                client.setData(path, RecordCodec.encode(fields), stat.getVersion());
                return Status.OK;
            } catch (KeeperException.BadVersionException expected) {
                // Somebody else's update came between the read and the write, so start from theirs.
            }
        }
    }

    private Status call(String key, Call call) {
        try {
            return call.run(session().znodes(), session().pathOf(key));
        } catch (KeeperException e) {
            return Outcomes.of(e.code());
        } catch (IllegalArgumentException e) {
            return Status.BAD_REQUEST;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return Outcomes.INTERRUPTED;
        }
    }

    private Session session() {
        return Objects.requireNonNull(session, "init() has not succeeded");
    }

    private interface Call {
        Status run(Znodes client, String path) throws KeeperException, InterruptedException;
    }
}
