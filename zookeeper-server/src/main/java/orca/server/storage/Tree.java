package orca.server.storage;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.jute.InputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Quotas;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.TreeInternals;
import org.apache.zookeeper.txn.CreateSessionTxn;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.ErrorTxn;
import org.apache.zookeeper.txn.Txn;
import org.apache.zookeeper.txn.TxnHeader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Upstream's data tree with its session table. It can be snapshotted exactly, knows when ACLs changed, and has the
 * nodes and watches of later releases. Upstream's own watch tables stay empty.
 */
public final class Tree extends DataTree {
    private static final Logger LOG = LoggerFactory.getLogger(Tree.class);

    /** Session ids and timeouts. Unlike upstream's table, it changes only when a transaction is applied. */
    final ConcurrentHashMap<Long, Integer> sessions = new ConcurrentHashMap<>();
    final List<TreeImage> images = new CopyOnWriteArrayList<>();

    /** The last setACL of each path, oldest first, until it is durable. No Stat field has this zxid. */
    private final Map<String, Long> aclChanges = new LinkedHashMap<>();
    private final Watches watches = new Watches();
    /** The paths of container and TTL nodes. */
    private final Set<String> selfDeleting = new HashSet<>();
    private volatile boolean usesNewerFormat;
    private long applyingZxid;
    private long lastDeleteZxid;

    /** The parent's path, which for a child of the root is empty. */
    public static String parentOf(String path) {
        return path.substring(0, path.lastIndexOf('/'));
    }

    /** The root goes by two names; this is the one that its children know. */
    public static String key(String path) {
        return path.equals("/") ? "" : path;
    }

    public Watches watches() {
        return watches;
    }

    public Set<String> selfDeleting() {
        return Collections.unmodifiableSet(selfDeleting);
    }

    /** Whether it has held or applied anything since it was loaded that stock ZooKeeper 3.4 cannot read. */
    public boolean usesNewerFormat() {
        return usesNewerFormat;
    }

    public int countDescendants(String path) {
        if (key(path).isEmpty()) {
            return getNodeCount() - 2;
        }
        AtomicInteger nodes = new AtomicInteger();
        TreeInternals.walk(this, path, each -> nodes.incrementAndGet());
        return Math.max(0, nodes.get() - 1);
    }

    @Override
    public ProcessTxnResult processTxn(TxnHeader header, @Nullable Record body) {
        applyingZxid = header.getZxid();
        if (body instanceof CreateSessionTxn created) {
            sessions.put(header.getClientId(), created.getTimeOut());
        } else if (header.getType() == OpCode.closeSession) {
            sessions.remove(header.getClientId());
            if (body instanceof CloseSessionTxn closed) {
                closed.deleted().stream().filter(path -> getNode(path) == null)
                        .forEach(path -> noteMissedDelete(path, applyingZxid));
            }
        }
        return body instanceof Multi multi ? applyMulti(header, multi) : apply(header, header.getType(), body);
    }

    @Override
    public void deserialize(InputArchive in, String tag) throws IOException {
        super.deserialize(in, tag);
        List.copyOf(getSessions()).forEach(this::noteIfSelfDeleting);
    }

    /** The zxid of the last change that a read of this path could reveal. What was loaded may not count. */
    public long updateIndex(String path, boolean childrenOnly) {
        if (path.startsWith(Quotas.quotaZookeeper)) {
            // Quota counts change without a trace in their node's Stat.
            return lastProcessedZxid;
        }
        DataNode node = getNode(path);
        if (node == null) {
            // Down from the root, so that the cost follows the tree's depth and not the length of the request.
            DataNode ancestor = getNode("");
            for (int end = path.indexOf('/', 1); end > 0; end = path.indexOf('/', end + 1)) {
                DataNode next = getNode(path.substring(0, end));
                if (next == null) {
                    break;
                }
                ancestor = next;
            }
            // Only a delete can have made it absent. Creates beside it show nothing.
            return Math.min(ancestor.stat.getPzxid(), lastDeleteZxid);
        }
        long index = Math.max(node.stat.getPzxid(), childrenOnly ? 0 : node.stat.getMzxid());
        return aclChanges.isEmpty() ? index : Math.max(index, aclChanges.getOrDefault(key(path), 0L));
    }

    public void forgetAclChanges(long durableIndex) {
        Iterator<Long> oldest = aclChanges.values().iterator();
        while (oldest.hasNext() && oldest.next() <= durableIndex) {
            oldest.remove();
        }
    }

    @Override
    public String createNode(String path, byte @Nullable [] data, List<ACL> acl, long ephemeralOwner,
            int parentCversion, long zxid, long time)
            throws KeeperException.NoNodeException, KeeperException.NodeExistsException {
        preserveParent(path);
        DataNode existing = getNode(path);
        if (existing != null) {
            // Replay over one of stock's fuzzy snapshots, whose ACL table may predate this node.
            TreeInternals.replaceAcl(this, existing, acl);
        }
        super.createNode(path, data, acl, ephemeralOwner, parentCversion, zxid, time);
        noteIfSelfDeleting(ephemeralOwner);
        fire(EventType.NodeCreated, path);
        fire(EventType.NodeChildrenChanged, parentOf(path));
        return path;
    }

    @Override
    public void deleteNode(String path, long zxid) throws KeeperException.NoNodeException {
        preserveParent(path);
        preserve(path);
        lastDeleteZxid = zxid;
        DataNode node = getNode(path);
        List<ACL> acl = node == null || watches.isEmpty() ? null : getACL(node);
        if (node == null) {
            noteMissedDelete(path, zxid);
        }
        super.deleteNode(path, zxid);
        selfDeleting.remove(path);
        if (acl != null) {
            watches.fire(EventType.NodeDeleted, path, acl);
            fire(EventType.NodeChildrenChanged, parentOf(path));
        }
    }

    @Override
    public Stat setData(String path, byte @Nullable [] data, int version, long zxid, long time)
            throws KeeperException.NoNodeException {
        preserve(path);
        Stat stat = super.setData(path, data, version, zxid, time);
        fire(EventType.NodeDataChanged, path);
        return stat;
    }

    @Override
    public Stat setACL(String path, List<ACL> acl, int version) throws KeeperException.NoNodeException {
        preserve(path);
        aclChanges.remove(key(path));
        aclChanges.put(key(path), applyingZxid);
        return super.setACL(path, acl, version);
    }

    @Override
    public @Nullable String getMaxPrefixWithQuota(String path) {
        DataNode quotas = getNode(Quotas.quotaZookeeper);
        return quotas == null || quotas.getChildren().isEmpty() ? null : super.getMaxPrefixWithQuota(path);
    }

    @Override
    public void updateCount(String prefix, int difference) {
        account(prefix, () -> super.updateCount(prefix, difference));
    }

    @Override
    public void updateBytes(String prefix, long difference) {
        account(prefix, () -> super.updateBytes(prefix, difference));
    }

    @Override
    public int getWatchCount() {
        return watches.size();
    }

    @Override
    public synchronized void dumpWatchesSummary(PrintWriter out) {
        Map<String, Set<String>> bySession = watches.list(false);
        out.print(bySession.size() + " connections watching " + watches.list(true).size() + " paths\nTotal watches:"
                + bySession.values().stream().mapToInt(Set::size).sum());
    }

    @Override
    public synchronized void dumpWatches(PrintWriter out, boolean byPath) {
        watches.list(byPath).forEach((heading, lines) -> {
            out.println(heading);
            lines.forEach(line -> out.println("\t" + line));
        });
    }

    private ProcessTxnResult applyMulti(TxnHeader header, Multi multi) {
        boolean failed = multi.isFailed();
        ProcessTxnResult result = apply(header, OpCode.error, new ErrorTxn(0));
        result.type = OpCode.multi;
        result.multiResult = new ArrayList<>();
        for (int i = 0; i < multi.getTxns().size(); i++) {
            Txn part = multi.getTxns().get(i);
            // In a failed multi, the parts before the failure are reported as errors with code 0.
            boolean skipped = failed && part.getType() != OpCode.error;
            Record body = skipped ? new ErrorTxn(0) : multi.body(i);
            result.multiResult.add(apply(header, skipped ? OpCode.error : part.getType(), body));
            usesNewerFormat |= Transactions.olderType(part.getType()) != part.getType();
        }
        return result;
    }

    /** Has upstream apply a change, in the terms that it knows. */
    private ProcessTxnResult apply(TxnHeader header, int type, @Nullable Record body) {
        int olderType = Transactions.olderType(type);
        if (olderType != type) {
            usesNewerFormat = true;
        }
        long owner = header.getClientId();
        Record olderBody = body;
        if (body instanceof SelfDeletingTxn created) {
            owner = created.owner();
            olderBody = new CreateTxn(created.path(), created.data(), created.acl(), true, created.parentCversion());
        }
        ProcessTxnResult result = super.processTxn(
                new TxnHeader(owner, header.getCxid(), header.getZxid(), header.getTime(), olderType), olderBody);
        if (olderType == OpCode.create && result.err == 0) {
            result.stat = new Stat();
            getNode(result.path).copyStat(result.stat);
        }
        return result;
    }

    /** For a replay over one of stock's fuzzy snapshots that caught a parent before a delete, and the node after it. */
    private void noteMissedDelete(String path, long zxid) {
        DataNode parent = getNode(parentOf(path));
        if (parent != null) {
            preserveParent(path);
            parent.stat.setPzxid(Math.max(parent.stat.getPzxid(), zxid));
        }
    }

    /** Upstream has filed such nodes as the ephemerals of a session. */
    private void noteIfSelfDeleting(long owner) {
        if (Owners.isSelfDeleting(owner)) {
            selfDeleting.addAll(getEphemeralsMap().remove(owner));
            usesNewerFormat = true;
        }
    }

    private void fire(EventType type, String path) {
        if (!watches.isEmpty()) {
            watches.fire(type, path.isEmpty() ? "/" : path, getACL(getNode(path)));
        }
    }

    /** Any client can write to a quota node, and what it writes there must not stop every replica. */
    private static void account(String prefix, Runnable update) {
        try {
            update.run();
        } catch (RuntimeException e) {
            LOG.warn("The quota nodes of {} are malformed, so its usage is not counted", prefix);
        }
    }

    private void preserveParent(String path) {
        if (!images.isEmpty()) {
            preserve(parentOf(path));
        }
    }

    private void preserve(String path) {
        if (!images.isEmpty()) {
            images.forEach(image -> image.preserve(key(path)));
        }
    }
}
