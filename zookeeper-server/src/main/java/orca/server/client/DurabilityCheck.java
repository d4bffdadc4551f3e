package orca.server.client;

import java.nio.BufferUnderflowException;
import java.util.List;
import orca.cad.Level;
import orca.cad.Policy;
import orca.cad.Replica;
import orca.server.storage.Database;
import orca.server.storage.LogEntry;
import orca.server.storage.Tree;
import orca.server.wire.Fields;
import orca.server.wire.Opcodes;
import orca.server.wire.Write;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.FinalRequestProcessor;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.jspecify.annotations.Nullable;

/** Upstream's final processor, with each answer tied to the update-index of what it reveals. */
final class DurabilityCheck extends FinalRequestProcessor {
    private final ZooKeeperServer server;
    private final Tree tree;
    private final NewerReads newerReads;
    private final Replica replica;
    private final Policy policy;
    /** Where this server's role began. What came before may not be durable, and left no note of its ACL changes. */
    private final long floorIndex;
    /** Moves before a transaction is applied, since its watches fire halfway through. */
    private long appliedIndex;

    DurabilityCheck(ZooKeeperServer server, Database database, Replica replica, Policy policy) {
        super(server);
        this.server = server;
        this.replica = replica;
        this.policy = policy;
        tree = database.tree();
        newerReads = new NewerReads(database);
        floorIndex = replica.appliedIndex();
        appliedIndex = floorIndex;
    }

    long appliedIndex() {
        return appliedIndex;
    }

    /** Executes a read at once. Its answer leaves when the state that it shows is durable. */
    void read(Request request, ClientConnection client) {
        boolean allDurable = replica.hasReached(policy.revealLevel(), appliedIndex);
        client.outbox.expect(policy.revealLevel(), allDurable ? appliedIndex : updateIndex(request), false);
        switch (request.type) {
            case OpCode.getData, OpCode.getChildren, OpCode.getChildren2, OpCode.getACL, OpCode.sync ->
                    processRequest(request);
            case OpCode.exists -> {
                // Upstream checks no ACL here, and so shows the Stat of any node to anyone.
                if (newerReads.access(path(request), client) == Code.NOAUTH) {
                    client.answer(request, "EXIS", Code.NOAUTH.intValue(), null);
                } else {
                    processRequest(request);
                }
            }
            default -> newerReads.execute(request, client);
        }
    }

    DataTree.ProcessTxnResult apply(LogEntry entry) {
        appliedIndex = entry.zxid();
        return server.processTxn(entry.header(), entry.body());
    }

    /** Applies a transaction and acknowledges it. A refusal tells of state just as a read does. */
    void apply(LogEntry entry, Request request, Write write, Level level, @Nullable Answer receipt,
            ClientConnection client) {
        client.outbox.expect(entry.isFailure() ? policy.writeLevel(false, List.of()) : level, entry.zxid(), true);
        WriteReplies.send(client, request, write, apply(entry), receipt);
    }

    private long updateIndex(Request request) {
        return Math.max(floorIndex, switch (request.type) {
            case OpCode.getData, OpCode.exists, OpCode.getChildren, OpCode.getChildren2, OpCode.getACL ->
                    tree.updateIndex(path(request), request.type == OpCode.getChildren);
            case Opcodes.MULTI_READ -> multiReadIndex(request);
            case Opcodes.WHO_AM_I, Opcodes.RECONFIG -> 0;
            // The rest tell of many paths, and those about watches do so even by silence.
            default -> appliedIndex;
        });
    }

    private long multiReadIndex(Request request) {
        try {
            return NewerReads.parts(request.request.duplicate()).stream()
                    .mapToLong(part -> tree.updateIndex(part.getKey(), part.getValue() == OpCode.getChildren))
                    .max().orElse(0);
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            return 0;
        }
    }

    /** The path that a read begins with. A malformed one is refused when it executes. */
    private static String path(Request request) {
        try {
            return Fields.string(request.request.duplicate());
        } catch (BufferUnderflowException e) {
            return "";
        }
    }
}
