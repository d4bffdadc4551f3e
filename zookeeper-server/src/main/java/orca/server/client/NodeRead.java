package orca.server.client;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import orca.server.storage.Database;
import orca.server.storage.Watches;
import orca.server.wire.Fields;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.ExistsResponse;
import org.apache.zookeeper.proto.GetChildren2Response;
import org.apache.zookeeper.proto.GetChildrenResponse;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.TreeInternals;
import org.jspecify.annotations.Nullable;

/** A {@code getData}, {@code exists} or {@code getChildren}, alone or in a multi-read. */
record NodeRead(int type, String path, boolean watch) {

    /** Throws {@link BufferUnderflowException} if it is malformed. */
    static NodeRead read(int type, ByteBuffer in) {
        return new NodeRead(type, Fields.path(in), in.get() != 0);
    }

    /** The parts of a multi-read, in which ZooKeeper ignores the watch flag. */
    static List<NodeRead> readAll(ByteBuffer in) {
        return Fields.operations(in, type -> {
            if (type != OpCode.getData && type != OpCode.getChildren) {
                throw new IllegalArgumentException("Operation " + type + " cannot be part of a multi-read");
            }
            return new NodeRead(type, read(type, in).path(), false);
        });
    }

    /** Why the client may not read a node, or OK. */
    static Code access(Database database, @Nullable DataNode node, ClientConnection client) {
        return node == null ? Code.NONODE : client.mayRead(database.aclForNode(node)) ? Code.OK : Code.NOAUTH;
    }

    /** What a read comes to: an error code, or the body of its reply. */
    record Result(Code code, @Nullable Record body) {}

    /** Reads the node, and leaves the watch if one is asked for. */
    Result execute(Database database, ClientConnection client) {
        boolean exists = type == OpCode.exists;
        if (exists && path.indexOf('\0') >= 0) {
            return new Result(Code.BADARGUMENTS, null);
        }
        DataNode node = database.getNode(path);
        // ZooKeeper 3.4 checks no ACL for exists, and so shows the Stat of any node to anyone.
        Code code = access(database, node, client);
        if (watch && (code == Code.OK || (exists && code == Code.NONODE))) {
            database.tree().watches().add(listsChildren() ? Watches.Kind.CHILDREN : Watches.Kind.DATA, path, client);
        }
        return new Result(code, node != null && code == Code.OK ? body(node) : null);
    }

    /** As {@code cons} shows it. */
    String name() {
        return listsChildren() ? "GETC" : type == OpCode.exists ? "EXIS" : "GETD";
    }

    private boolean listsChildren() {
        return type == OpCode.getChildren || type == OpCode.getChildren2;
    }

    private Record body(DataNode node) {
        Stat stat = new Stat();
        node.copyStat(stat);
        return switch (type) {
            case OpCode.getData -> new GetDataResponse(TreeInternals.data(node), stat);
            case OpCode.exists -> new ExistsResponse(stat);
            case OpCode.getChildren -> new GetChildrenResponse(new ArrayList<>(node.getChildren()));
            default -> new GetChildren2Response(new ArrayList<>(node.getChildren()), stat);
        };
    }
}
