package orca.server.client;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import orca.cad.Level;
import orca.cad.Policy;
import orca.server.wire.Jute;
import org.apache.jute.Record;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.MultiTransactionRecord;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.DeleteRequest;
import org.apache.zookeeper.proto.SetACLRequest;
import org.apache.zookeeper.proto.SetDataRequest;

/**
 * Sorts writes into those that may be acknowledged early and those that may not. The first are blind: success
 * reveals no version, order or absence that a lock, queue or compare-and-set could rest on.
 */
final class WriteLevels {
    private WriteLevels() {}

    /** The level that the write's acknowledgement waits for, if it succeeds. */
    static Level of(Policy policy, int type, ByteBuffer body) {
        if (!policy.acknowledgesEarly()) {
            return Level.DURABLE;
        }
        List<String> paths = new ArrayList<>(1);
        boolean blind = true;
        try {
            for (Record part : parts(type, body)) {
                blind &= isBlind(part, paths);
            }
        } catch (IOException | RuntimeException e) {
            // The leader will refuse it, and say why.
            return Level.DURABLE;
        }
        boolean session = type == OpCode.createSession || type == OpCode.closeSession;
        return paths.contains(null) ? Level.DURABLE : policy.writeLevel(blind && !session, paths);
    }

    private static List<? extends Record> parts(int type, ByteBuffer body) throws IOException {
        return switch (type) {
            case OpCode.setData -> List.of(Jute.read(new SetDataRequest(), body));
            case OpCode.create -> List.of(Jute.read(new CreateRequest(), body));
            case OpCode.delete -> List.of(Jute.read(new DeleteRequest(), body));
            case OpCode.setACL -> List.of(Jute.read(new SetACLRequest(), body));
            case OpCode.multi -> {
                List<Record> parts = new ArrayList<>();
                Jute.read(new MultiTransactionRecord(), body).forEach(op -> parts.add(op.toRequestRecord()));
                yield parts;
            }
            default -> List.of();
        };
    }

    /** Also notes the path that the request writes. */
    private static boolean isBlind(Record request, List<String> paths) {
        if (request instanceof SetDataRequest setData) {
            paths.add(setData.getPath());
            return setData.getVersion() == -1;
        } else if (request instanceof CreateRequest create) {
            paths.add(create.getPath());
            return create.getFlags() == CreateMode.PERSISTENT.toFlag();
        } else if (request instanceof DeleteRequest delete) {
            paths.add(delete.getPath());
        } else if (request instanceof SetACLRequest setAcl) {
            paths.add(setAcl.getPath());
        }
        return false;
    }
}
