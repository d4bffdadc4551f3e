package orca.server.role;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import orca.cad.EpochRecord;
import orca.server.storage.Tree;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Quotas;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.SetACLTxn;
import org.apache.zookeeper.txn.SetDataTxn;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The znode that holds the epoch record. Being ordinary state, it is replicated, and stock ZooKeeper can load it.
 *
 * <p>The key of the session passwords is a digest in its ACL. ORCA and stock ZooKeeper both mask that for a client
 * without the ADMIN permission, which nobody has, and a tool that walks the tree meets no node that it cannot read.
 */
final class EpochNode {
    static final String PATH = "/zookeeper/orca";
    private static final String KEY_SCHEME = "digest";
    private static final String KEY_USER = "sessions:";
    private static final int KEY_BYTES = 32;

    private EpochNode() {}

    static EpochRecord read(Tree tree) {
        try {
            byte[] data = tree.getData(PATH, new Stat(), null);
            return EpochRecord.parse(data == null ? "" : new String(data, UTF_8));
        } catch (KeeperException.NoNodeException e) {
            return EpochRecord.NONE;
        } catch (IllegalArgumentException e) {
            LoggerFactory.getLogger(EpochNode.class).warn("{} holds no epoch record, and is ignored", PATH);
            return EpochRecord.NONE;
        }
    }

    /** Changes with the record and with the key. Null if there is no record. */
    static @Nullable Stat stat(Tree tree) {
        DataNode node = tree.getNode(PATH);
        if (node == null) {
            return null;
        }
        Stat stat = new Stat();
        node.copyStat(stat);
        return stat;
    }

    /** The transaction that stores a record. No other change to the node or its parent may be outstanding. */
    static Record write(Tree tree, EpochRecord record) {
        byte[] data = record.toText().getBytes(UTF_8);
        DataNode node = tree.getNode(PATH);
        return node != null ? new SetDataTxn(PATH, data, node.stat.getVersion() + 1)
                : new CreateTxn(PATH, data, Ids.READ_ACL_UNSAFE, false,
                        tree.getNode(Quotas.procZookeeper).stat.getCversion() + 1);
    }

    static byte @Nullable [] readKey(Tree tree) {
        DataNode node = tree.getNode(PATH);
        return node == null ? null : tree.getACL(node).stream().map(ACL::getId)
                .filter(id -> id.getScheme().equals(KEY_SCHEME) && id.getId().startsWith(KEY_USER))
                .map(id -> id.getId().getBytes(UTF_8)).findFirst().orElse(null);
    }

    /** The transaction that stores a new key. It follows that of a record, which need not be applied yet. */
    static Record writeKey(Tree tree, SecureRandom random) {
        byte[] key = new byte[KEY_BYTES];
        random.nextBytes(key);
        DataNode node = tree.getNode(PATH);
        return new SetACLTxn(PATH, List.of(new ACL(Perms.READ, Ids.ANYONE_ID_UNSAFE),
                new ACL(Perms.READ, new Id(KEY_SCHEME, KEY_USER + HexFormat.of().formatHex(key)))),
                node == null ? 1 : node.stat.getAversion() + 1);
    }
}
