package orca.server.storage;

import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;

/** The tree, in the shape that upstream's processors and election expect. {@link Store} loads and logs it. */
public final class Database extends ZKDatabase {
    private volatile Tree tree = new Tree();

    Database(FileTxnSnapLog upstream) {
        super(upstream);
    }

    public Tree tree() {
        return tree;
    }

    void setTree(Tree loaded) {
        tree = loaded;
        dataTree = loaded;
        sessionsWithTimeouts = loaded.sessions;
    }

    @Override
    public boolean isInitialized() {
        return true;
    }

    @Override
    public long loadDataBase() {
        return getDataTreeLastProcessedZxid();
    }

    /** Learners catch up from the log files, so no second copy of history is kept. */
    @Override
    public void addCommittedProposal(Request request) {}
}
