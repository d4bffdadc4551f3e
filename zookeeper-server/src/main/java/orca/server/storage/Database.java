package orca.server.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.apache.zookeeper.data.StatPersisted;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.jspecify.annotations.Nullable;

/** The tree, in the shape that upstream's processors and election expect. {@link Store} loads and logs it. */
public final class Database extends ZKDatabase {
    /** Where clients of ZooKeeper 3.5 and later read the membership. It is answered from the configuration. */
    public static final String CONFIG_PATH = "/zookeeper/config";

    private volatile Tree tree = new Tree();
    private volatile byte[] membership = new byte[0];

    Database(FileTxnSnapLog upstream) {
        super(upstream);
    }

    public Tree tree() {
        return tree;
    }

    public void setMembership(String text) {
        membership = text.getBytes(UTF_8);
    }

    void setTree(Tree loaded) {
        tree = loaded;
        dataTree = loaded;
        sessionsWithTimeouts = loaded.sessions;
    }

    @Override
    public @Nullable DataNode getNode(String path) {
        return path.equals(CONFIG_PATH) ? new DataNode(null, membership, -1L, new StatPersisted())
                : super.getNode(path);
    }

    @Override
    public boolean isInitialized() {
        return true;
    }

    @Override
    public long loadDataBase() {
        return getDataTreeLastProcessedZxid();
    }

    /** Upstream's shutdown calls this or {@link #clear}, and neither may touch the store's tree. */
    @Override
    public long fastForwardDataBase() {
        return getDataTreeLastProcessedZxid();
    }

    @Override
    public void clear() {}

    /** Learners catch up from the log files, so no second copy of history is kept. */
    @Override
    public void addCommittedProposal(Request request) {}
}
