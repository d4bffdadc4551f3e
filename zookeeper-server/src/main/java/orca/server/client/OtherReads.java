package orca.server.client;

import java.nio.ByteBuffer;
import java.util.List;
import orca.server.storage.Database;
import orca.server.storage.Tree;
import orca.server.wire.Fields;
import orca.server.wire.Opcodes;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.proto.ErrorResponse;
import org.apache.zookeeper.proto.GetChildrenResponse;
import org.apache.zookeeper.server.Request;

/** Multi-reads, the requests that are not about one node, and the answer to a request that nothing knows. */
final class OtherReads {
    /** A multi-read is serialized whole, so one that would be larger is refused. */
    private static final long MAX_ANSWER_BYTES = 16L * BinaryInputArchive.maxBuffer;

    private final Database database;
    private final Tree tree;
    private final WatchRequests watches;

    OtherReads(Database database) {
        this.database = database;
        tree = database.tree();
        watches = new WatchRequests(tree);
    }

    /** Throws {@link BufferUnderflowException} or {@link IllegalArgumentException} if the request is malformed. */
    void execute(Request request, ClientConnection client) {
        ByteBuffer in = request.request;
        switch (request.type) {
            case OpCode.setWatches -> client.answer(request, "SETW", watches.restore(in, client, false), null);
            case Opcodes.SET_WATCHES2 -> client.answer(request, "STW2", watches.restore(in, client, true), null);
            case Opcodes.ADD_WATCH -> client.answer(request, "ADDW", watches.add(in, client), new ErrorResponse(0));
            case Opcodes.CHECK_WATCHES -> client.answer(request, "CHKW", watches.find(in, client, false), null);
            case Opcodes.REMOVE_WATCHES -> client.answer(request, "REMW", watches.find(in, client, true), null);
            case Opcodes.GET_EPHEMERALS -> client.answer(request, "GETE", 0, ephemerals(request));
            case Opcodes.GET_ALL_CHILDREN_NUMBER -> descendants(request, client);
            case Opcodes.WHO_AM_I -> client.answer(request, "HOMI", 0, identities(client));
            case Opcodes.RECONFIG -> client.answer(request, "RECO", Opcodes.ERROR_RECONFIG_DISABLED, null);
            default -> client.answer(request, "NA", Code.UNIMPLEMENTED.intValue(), null);
        }
    }

    void multiRead(Request request, List<NodeRead> parts, ClientConnection client) {
        Answer answer = new Answer();
        for (NodeRead part : parts) {
            NodeRead.Result result = part.execute(database, client);
            if (result.body() == null) {
                answer.failedPart(result.code().intValue());
            } else {
                answer.part(part.type()).record(result.body());
            }
            if (Answer.weigh(answer) > MAX_ANSWER_BYTES) {
                client.answer(request, "MLTR", Code.BADARGUMENTS.intValue(), null);
                return;
            }
        }
        client.answer(request, "MLTR", 0, answer.endOfParts());
    }

    private Record ephemerals(Request request) {
        String prefix = Fields.string(request.request);
        boolean all = prefix.isBlank() || prefix.strip().equals("/");
        // The same list of strings.
        return new GetChildrenResponse(
                tree.getEphemerals(request.sessionId).stream().filter(path -> all || path.startsWith(prefix)).toList());
    }

    private void descendants(Request request, ClientConnection client) {
        String path = Fields.string(request.request);
        Code access = NodeRead.access(database, database.getNode(path), client);
        client.answer(request, "GETACN", access.intValue(),
                access == Code.OK ? new Answer().number(tree.countDescendants(path)) : null);
    }

    private static Answer identities(ClientConnection client) {
        Answer answer = new Answer().number(client.identities().size());
        for (Id identity : client.identities()) {
            // What follows a digest user's name is the hash of its password.
            answer.text(identity.getScheme())
                    .text(identity.getScheme().equals("digest") ? identity.getId().split(":", 2)[0] : identity.getId());
        }
        return answer;
    }
}
