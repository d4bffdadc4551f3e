package orca.server.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import orca.cad.Level;
import orca.cad.Policy;
import orca.cad.Replica;
import orca.server.storage.LogEntry;
import orca.server.storage.Tree;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.FinalRequestProcessor;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.txn.TxnHeader;

/** Upstream's final processor, with each answer tied to the update-index of what it reveals. */
final class DurabilityCheck extends FinalRequestProcessor {
    private final Tree tree;
    private final Replica replica;
    private final Policy policy;
    /** Where this server's role began. What came before may not be durable, and left no note of its ACL changes. */
    private final long floorIndex;
    /** Moves before a transaction is applied, since its watches fire halfway through. */
    private long appliedIndex;

    DurabilityCheck(ZooKeeperServer server, Tree tree, Replica replica, Policy policy) {
        super(server);
        this.tree = tree;
        this.replica = replica;
        this.policy = policy;
        floorIndex = replica.appliedIndex();
        appliedIndex = floorIndex;
    }

    long appliedIndex() {
        return appliedIndex;
    }

    /** Executes a read at once. Its answer leaves when the state that it shows is durable. */
    void read(Request request, Outbox outbox) {
        boolean allDurable = replica.hasReached(policy.revealLevel(), appliedIndex);
        outbox.expect(policy.revealLevel(), allDurable ? appliedIndex : updateIndex(request), false);
        processRequest(request);
    }

    /** Applies another server's transaction, or one whose client is gone. */
    void apply(LogEntry entry) {
        TxnHeader header = entry.header();
        apply(entry, new Request(null, header.getClientId(), header.getCxid(), header.getType(), null, null));
    }

    /** Applies a transaction and acknowledges it. A refusal tells of state just as a read does. */
    void apply(LogEntry entry, Request request, Level level, Outbox outbox) {
        outbox.expect(entry.isFailure() ? policy.writeLevel(false, List.of()) : level, entry.zxid(), true);
        apply(entry, request);
    }

    private void apply(LogEntry entry, Request request) {
        appliedIndex = entry.zxid();
        request.hdr = entry.header();
        request.txn = entry.body();
        request.zxid = entry.zxid();
        processRequest(request);
    }

    private long updateIndex(Request request) {
        // For these, even silence tells of every path.
        if (request.type == OpCode.sync || request.type == OpCode.setWatches) {
            return appliedIndex;
        }
        ByteBuffer body = request.request;
        int length = body.remaining() < Integer.BYTES ? -1 : body.getInt(0);
        if (length < 0 || length > body.remaining() - Integer.BYTES) {
            return appliedIndex;
        }
        String path = new String(body.array(), body.arrayOffset() + Integer.BYTES, length, UTF_8);
        return Math.max(floorIndex, tree.updateIndex(path, request.type == OpCode.getChildren));
    }
}
