package orca.server.storage;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Quotas;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.TreeInternals;
import org.apache.zookeeper.txn.CreateSessionTxn;
import org.apache.zookeeper.txn.TxnHeader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Upstream's data tree with its session table, which can be snapshotted exactly and knows when ACLs changed. */
public final class Tree extends DataTree {
    private static final Logger LOG = LoggerFactory.getLogger(Tree.class);

    /** Session ids and timeouts. Unlike upstream's table, it changes only when a transaction is applied. */
    final ConcurrentHashMap<Long, Integer> sessions = new ConcurrentHashMap<>();
    final List<TreeImage> images = new CopyOnWriteArrayList<>();

    /** The last setACL of each path, oldest first, until it is durable. No Stat field has this zxid. */
    private final Map<String, Long> aclChanges = new LinkedHashMap<>();
    private long applyingZxid;

    @Override
    public ProcessTxnResult processTxn(TxnHeader header, @Nullable Record body) {
        applyingZxid = header.getZxid();
        if (body instanceof CreateSessionTxn created) {
            sessions.put(header.getClientId(), created.getTimeOut());
        } else if (header.getType() == OpCode.closeSession) {
            sessions.remove(header.getClientId());
        }
        return super.processTxn(header, body);
    }

    /** The zxid of the last change that a read of this path could reveal. */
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
            return ancestor.stat.getPzxid();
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
        return super.createNode(path, data, acl, ephemeralOwner, parentCversion, zxid, time);
    }

    @Override
    public void deleteNode(String path, long zxid) throws KeeperException.NoNodeException {
        preserveParent(path);
        preserve(path);
        if (getNode(path) == null) {
            // Replay over a fuzzy snapshot that caught the parent before this delete, and the node after it.
            DataNode parent = getNode(parentOf(path));
            if (parent != null) {
                parent.stat.setPzxid(Math.max(parent.stat.getPzxid(), zxid));
            }
        }
        super.deleteNode(path, zxid);
    }

    @Override
    public Stat setData(String path, byte @Nullable [] data, int version, long zxid, long time)
            throws KeeperException.NoNodeException {
        preserve(path);
        return super.setData(path, data, version, zxid, time);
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

    private static String parentOf(String path) {
        return path.substring(0, path.lastIndexOf('/'));
    }

    /** The root goes by two names. */
    private static String key(String path) {
        return path.equals("/") ? "" : path;
    }
}
