package orca.server.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import orca.cad.Zxids;
import orca.server.wire.Jute;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.txn.CreateSessionTxn;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.DeleteTxn;
import org.apache.zookeeper.txn.ErrorTxn;
import org.apache.zookeeper.txn.SetACLTxn;
import org.apache.zookeeper.txn.SetDataTxn;
import org.apache.zookeeper.txn.Txn;
import org.apache.zookeeper.txn.TxnHeader;

/** A seeded history of every kind of transaction, with the state that upstream's own tree has after each. */
final class Script {
    private final Random random;
    private final DataTree model = new DataTree();
    private final Map<Long, Integer> sessions = new TreeMap<>();
    private final List<String> paths = new ArrayList<>();
    private final List<LogEntry> entries = new ArrayList<>();
    private final Map<Long, Map<String, String>> states = new HashMap<>(Map.of(0L, describe(model, sessions)));
    private long zxid = Zxids.of(1, 0);
    private boolean ephemerals = true;

    Script(long seed) {
        random = new Random(seed);
    }

    /** Everything about a tree that a client could tell, by path. */
    static Map<String, String> describe(DataTree tree, Map<Long, Integer> sessions) {
        Map<String, String> state = new TreeMap<>(Map.of("sessions", new TreeMap<>(sessions).toString()));
        describe(tree, "", state);
        return state;
    }

    static Map<String, String> describe(Tree tree) {
        return describe(tree, tree.sessions);
    }

    static LogEntry create(long zxid, String path, byte[] data) {
        return entry(1, zxid, OpCode.create, new CreateTxn(path, data, Ids.OPEN_ACL_UNSAFE, false, -1));
    }

    static LogEntry entry(long session, long zxid, int type, Record body) {
        return LogEntry.of(new TxnHeader(session, 7, zxid, 1_700_000_000_000L + (int) zxid, type), body,
                Unpooled.buffer());
    }

    Script withoutEphemerals() {
        ephemerals = false;
        return this;
    }

    Script nextEpoch() {
        zxid = Zxids.of(Zxids.epoch(zxid) + 1, 0);
        return this;
    }

    long lastZxid() {
        return entries.get(entries.size() - 1).zxid();
    }

    List<LogEntry> entries() {
        return entries;
    }

    List<LogEntry> next(int count) {
        return Stream.generate(this::next).limit(count).toList();
    }

    LogEntry next() {
        zxid++;
        LogEntry entry = choose();
        if (entry.body() instanceof CreateSessionTxn created) {
            sessions.put(zxid, created.getTimeOut());
        } else if (entry.header().getType() == OpCode.closeSession) {
            sessions.remove(entry.header().getClientId());
        }
        assertThat(model.processTxn(entry.header(), entry.body()).err != 0).isEqualTo(entry.isFailure());
        paths.removeIf(path -> model.getNode(path) == null);
        entries.add(entry);
        states.put(zxid, describe(model, sessions));
        return entry;
    }

    /** Asserts that the tree is this history's at the tree's own zxid, and returns that zxid. */
    long verify(Tree tree) {
        assertThat(describe(tree)).as("at %x", tree.lastProcessedZxid).isEqualTo(states.get(tree.lastProcessedZxid));
        return tree.lastProcessedZxid;
    }

    Map<String, String> state() {
        return states.get(lastZxid());
    }

    private LogEntry choose() {
        int kind = random.nextInt(12);
        String path = paths.isEmpty() ? "" : pick(paths);
        DataNode node = model.getNode(path);
        long session = sessions.isEmpty() ? 0 : pick(List.copyOf(sessions.keySet()));
        if (session == 0 || kind == 0) {
            return entry(zxid, zxid, OpCode.createSession, new CreateSessionTxn(4000 + random.nextInt(1000)));
        } else if (kind == 1) {
            return entry(session, zxid, OpCode.closeSession, null);
        } else if (kind == 2) {
            return entry(session, zxid, OpCode.error, new ErrorTxn(Code.NONODE.intValue()));
        } else if (kind == 3) {
            return entry(session, zxid, OpCode.setACL,
                    new SetACLTxn(path.isEmpty() ? "/" : path, acl(), node.stat.getAversion() + 1));
        } else if (kind <= 5 && !path.isEmpty() && node.getChildren().isEmpty()) {
            return entry(session, zxid, OpCode.delete, new DeleteTxn(path));
        }
        String parent = random.nextBoolean() || node.stat.getEphemeralOwner() != 0 ? "" : path;
        String child = parent + "/n" + random.nextInt(8);
        if (model.getNode(child) != null) {
            return entry(session, zxid, OpCode.setData,
                    new SetDataTxn(child, data(), model.getNode(child).stat.getVersion() + 1));
        }
        paths.add(child);
        CreateTxn create = new CreateTxn(child, data(), acl(), ephemerals && random.nextInt(4) == 0,
                model.getNode(parent).stat.getCversion() + 1);
        return kind > 7 ? entry(session, zxid, OpCode.create, create) : entry(session, zxid, OpCode.multi, Multi.of(
                List.of(part(OpCode.create, create), part(OpCode.setData, new SetDataTxn(child, data(), 1)))));
    }

    static Txn part(int type, Record body) {
        ByteBuf bytes = Unpooled.buffer();
        Jute.write(body, bytes);
        return new Txn(type, ByteBufUtil.getBytes(bytes));
    }

    private byte[] data() {
        byte[] data = new byte[random.nextInt(10) == 0 ? random.nextInt(1200) : random.nextInt(20)];
        random.nextBytes(data);
        return data;
    }

    private List<ACL> acl() {
        return List.of(new ACL(Perms.ALL, new Id("digest", "user" + random.nextInt(30))));
    }

    private <T> T pick(List<T> from) {
        return from.get(random.nextInt(from.size()));
    }

    private static void describe(DataTree tree, String path, Map<String, String> state) {
        DataNode node = tree.getNode(path);
        try {
            byte[] data = tree.getData(path, new Stat(), null);
            String text = node.stat + " " + (data == null ? 0 : Arrays.hashCode(data)) + " " + tree.getACL(node);
            state.put(path, text.replace("\n", ""));
        } catch (KeeperException e) {
            throw new AssertionError(e);
        }
        node.getChildren().forEach(child -> describe(tree, path + "/" + child, state));
    }
}
