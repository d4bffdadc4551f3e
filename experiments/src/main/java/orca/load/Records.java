package orca.load;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.Ids;
import site.ycsb.Utils;

/**
 * Numbered znodes with values of one size. The client may share its cores with the servers, so every write sends the
 * same random bytes, and the paths are made once.
 */
public final class Records {
    private static final int MOST_IN_FLIGHT = 500;
    private static final int MOST_BYTES_IN_FLIGHT = 4 << 20;

    private final String root;
    private final IntFunction<String> naming;
    private final List<String> paths;
    private final byte[] value;

    /** Children of {@code root}, with the names that YCSB gives its records. */
    public Records(String root, int count, int valueBytes) {
        this(root, count, valueBytes, number -> "user" + Utils.hash(number));
    }

    /** {@code naming} gives the path of each record below {@code root}. */
    public Records(String root, int count, int valueBytes, IntFunction<String> naming) {
        this.root = root;
        this.naming = naming;
        paths = IntStream.range(0, count).mapToObj(number -> root + "/" + naming.apply(number)).toList();
        value = new byte[valueBytes];
        ThreadLocalRandom.current().nextBytes(value);
    }

    public String root() {
        return root;
    }

    public int count() {
        return paths.size();
    }

    /** Numbers from {@link #count} on name the records that a load may insert. */
    public String path(int number) {
        return number < count() ? paths.get(number) : root + "/" + naming.apply(number);
    }

    /** Shared, and not to be changed. */
    public byte[] value() {
        return value;
    }

    /** Creates the root and the records, and returns once every session sees them. None may exist yet. */
    public void insertAll(Sessions sessions) throws InterruptedException {
        sessions.repeat("Creating " + root, 1, 1, number -> create(root));
        sessions.repeat("Inserting the records", count(), batch(), number -> create(path(number)));
        sessions.sync();
    }

    /** Deletes the records from {@link #count} on. An insert that failed may have left nothing to delete. */
    void deleteInserts(Sessions sessions, int inserts) throws InterruptedException {
        sessions.repeat("Deleting the inserted records", inserts, MOST_IN_FLIGHT, number -> (session, done) ->
                session.delete(path(count() + number), -1, (code, path, context) ->
                        done.accept(code == Code.NONODE.intValue() ? Outcome.OK : Outcome.of(code)), null));
    }

    public Operation create(String path) {
        return (session, done) -> session.create(path, value, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT,
                (code, asked, context, name) -> done.accept(Outcome.of(code)), null);
    }

    /** Checks the length of what it gets. */
    public Operation read(int number) {
        return (session, done) -> session.getData(path(number), false, (code, path, context, data, stat) ->
                done.accept(code == Code.NONODE.intValue() && number >= count() ? Outcome.STALE
                        : Outcome.of(code, data != null && data.length == value.length)), null);
    }

    /** A blind write. */
    public Operation update(int number) {
        return (session, done) -> session.setData(path(number), value, -1,
                (code, path, context, stat) -> done.accept(Outcome.of(code)), null);
    }

    public static Operation multi(List<Op> parts) {
        return (session, done) -> session.multi(parts, (code, path, context, results) ->
                done.accept(Outcome.of(code, results != null && results.size() == parts.size())), null);
    }

    /** How many writes to have in flight outside a measurement. */
    public int batch() {
        return Math.max(1, Math.min(MOST_IN_FLIGHT, MOST_BYTES_IN_FLIGHT / Math.max(1, value.length)));
    }
}
