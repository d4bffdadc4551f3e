package orca.server.client;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;
import orca.cad.Level;
import orca.cad.Policy;
import orca.cad.Replica;
import orca.server.storage.Database;
import orca.server.storage.LogEntry;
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
    private final Database database;
    private final OtherReads otherReads;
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
        this.database = database;
        otherReads = new OtherReads(database);
        floorIndex = replica.appliedIndex();
        appliedIndex = floorIndex;
    }

    long appliedIndex() {
        return appliedIndex;
    }

    /** Executes a read at once. Its answer leaves when the state that it shows is durable. */
    void read(Request request, ClientConnection client) {
        try {
            execute(request, client);
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            // A list of watches may have been restored in part.
            expect(client, appliedIndex);
            client.answer(request, "NA", Code.MARSHALLINGERROR.intValue(), null);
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

    private void execute(Request request, ClientConnection client) {
        ByteBuffer in = request.request;
        switch (request.type) {
            case OpCode.getData, OpCode.exists, OpCode.getChildren, OpCode.getChildren2 -> {
                NodeRead read = NodeRead.read(request.type, in);
                expect(client, updateIndex(read.type(), read.path()));
                NodeRead.Result result = read.execute(database, client);
                client.answer(request, read.name(), result.code().intValue(), result.body());
            }
            case Opcodes.MULTI_READ -> {
                List<NodeRead> parts = NodeRead.readAll(in);
                expect(client, parts.stream().mapToLong(part -> updateIndex(part.type(), part.path())).max().orElse(0));
                otherReads.multiRead(request, parts, client);
            }
            case OpCode.getACL -> {
                expect(client, updateIndex(request.type, Fields.string(in.duplicate())));
                processRequest(request);
            }
            case OpCode.sync -> {
                expect(client, appliedIndex);
                processRequest(request);
            }
            default -> {
                // The rest tell of many paths, and those about watches do so even by silence.
                boolean tellsNothing = request.type == Opcodes.WHO_AM_I || request.type == Opcodes.RECONFIG;
                expect(client, tellsNothing ? 0 : appliedIndex);
                otherReads.execute(request, client);
            }
        }
    }

    private void expect(ClientConnection client, long updateIndex) {
        client.outbox.expect(policy.revealLevel(), Math.max(floorIndex, updateIndex), false);
    }

    /** The tree is asked only while some of it may not be shown. */
    private long updateIndex(int type, String path) {
        return replica.hasReached(policy.revealLevel(), appliedIndex) ? appliedIndex
                : database.tree().updateIndex(path, type == OpCode.getChildren);
    }
}
