package orca.server.role;

import static java.nio.charset.StandardCharsets.UTF_8;

import orca.cad.EpochRecord;
import orca.server.storage.Tree;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Quotas;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.SetDataTxn;
import org.slf4j.LoggerFactory;

/** The znode that holds the epoch record. Being ordinary state, it is replicated, and stock ZooKeeper can load it. */
final class EpochNode {
    static final String PATH = "/zookeeper/orca";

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

    /** The transaction that stores a record. No other change to the node or its parent may be outstanding. */
    static Record write(Tree tree, EpochRecord record) {
        byte[] data = record.toText().getBytes(UTF_8);
        DataNode node = tree.getNode(PATH);
        return node != null ? new SetDataTxn(PATH, data, node.stat.getVersion() + 1)
                : new CreateTxn(PATH, data, Ids.READ_ACL_UNSAFE, false,
                        tree.getNode(Quotas.procZookeeper).stat.getCversion() + 1);
    }
}
