package orca.server.client;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import orca.server.storage.Database;
import orca.server.storage.Tree;
import orca.server.wire.Fields;
import orca.server.wire.Opcodes;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.ErrorResponse;
import org.apache.zookeeper.proto.GetChildrenResponse;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.Request;

/** The reads that upstream's final processor does not know, and the answer to a request that nothing knows. */
final class NewerReads {
    /** A multi-read is serialized whole, so one that would be larger is refused. */
    private static final long MAX_ANSWER_BYTES = 16L * BinaryInputArchive.maxBuffer;

    private final Database database;
    private final Tree tree;
    private final WatchRequests watches;

    NewerReads(Database database) {
        this.database = database;
        tree = database.tree();
        watches = new WatchRequests(tree);
    }

    /** The paths that a multi-read names, with the type of each read. */
    static List<Map.Entry<String, Integer>> parts(ByteBuffer in) {
        return Fields.operations(in, type -> {
            if (type != OpCode.getData && type != OpCode.getChildren) {
                throw new IllegalArgumentException("Operation " + type + " cannot be part of a multi-read");
            }
            String path = Fields.string(in);
            // The watch flag, which ZooKeeper ignores here.
            in.get();
            return Map.entry(path, type);
        });
    }

    void execute(Request request, ClientConnection client) {
        ByteBuffer in = request.request;
        try {
            switch (request.type) {
                case OpCode.setWatches -> client.answer(request, "SETW", watches.restore(in, client, false), null);
                case Opcodes.SET_WATCHES2 -> client.answer(request, "STW2", watches.restore(in, client, true), null);
                case Opcodes.ADD_WATCH -> client.answer(request, "ADDW", watches.add(in, client), new ErrorResponse(0));
                case Opcodes.CHECK_WATCHES -> client.answer(request, "CHKW", watches.find(in, client, false), null);
                case Opcodes.REMOVE_WATCHES -> client.answer(request, "REMW", watches.find(in, client, true), null);
                case Opcodes.MULTI_READ -> multiRead(request, client);
                case Opcodes.GET_EPHEMERALS -> client.answer(request, "GETE", 0, ephemerals(request));
                case Opcodes.GET_ALL_CHILDREN_NUMBER -> descendants(request, client);
                case Opcodes.WHO_AM_I -> client.answer(request, "HOMI", 0, identities(client));
                case Opcodes.RECONFIG -> client.answer(request, "RECO", Opcodes.ERROR_RECONFIG_DISABLED, null);
                default -> client.answer(request, "NA", Code.UNIMPLEMENTED.intValue(), null);
            }
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            client.answer(request, "NA", Code.MARSHALLINGERROR.intValue(), null);
        }
    }

    /** Why the client may not read a node, or OK. */
    Code access(String path, ClientConnection client) {
        DataNode node = database.getNode(path);
        return node == null ? Code.NONODE : client.mayRead(database.aclForNode(node)) ? Code.OK : Code.NOAUTH;
    }

    private void multiRead(Request request, ClientConnection client) {
        Answer answer = new Answer();
        for (Map.Entry<String, Integer> part : parts(request.request)) {
            read(part.getKey(), part.getValue(), client, answer);
            if (Answer.weigh(answer) > MAX_ANSWER_BYTES) {
                client.answer(request, "MLTR", Code.BADARGUMENTS.intValue(), null);
                return;
            }
        }
        client.answer(request, "MLTR", 0, answer.endOfParts());
    }

    private void read(String path, int type, ClientConnection client, Answer answer) {
        Code access = access(path, client);
        if (access != Code.OK) {
            answer.failedPart(access.intValue());
            return;
        }
        try {
            Stat stat = new Stat();
            Record result = type == OpCode.getData ? new GetDataResponse(database.getData(path, stat, null), stat)
                    : new GetChildrenResponse(database.getChildren(path, null, null));
            answer.part(type).record(result);
        } catch (KeeperException e) {
            answer.failedPart(e.code().intValue());
        }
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
        Code access = access(path, client);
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
