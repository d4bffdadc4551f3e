package orca.server.wire;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import orca.cad.Level;
import orca.cad.Policy;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.proto.MultiHeader;
import org.jspecify.annotations.Nullable;

/**
 * A client's write on its way to the leader.
 *
 * @param changes one, or a multi's; null if the request is malformed
 */
public record Write(long sessionId, int xid, boolean multi, @Nullable List<Change> changes, List<Id> identities) {

    public static Write read(long sessionId, int xid, int type, ByteBuffer body, List<Id> identities) {
        boolean multi = type == OpCode.multi;
        List<Change> changes;
        try {
            changes = multi ? Fields.operations(body, part -> readPart(part, body)) : List.of(Change.read(type, body));
        } catch (RuntimeException e) {
            changes = null;
        }
        return new Write(sessionId, xid, multi, changes, identities);
    }

    public static Write of(long sessionId, Change change) {
        return new Write(sessionId, 0, false, List.of(change), List.of());
    }

    /** Whether a request of this type becomes a transaction. A {@code check} does so only inside a multi. */
    public static boolean isWrite(int type) {
        return switch (type) {
            case OpCode.create, Opcodes.CREATE2, Opcodes.CREATE_CONTAINER, Opcodes.CREATE_TTL, OpCode.delete,
                    OpCode.setData, OpCode.setACL, OpCode.multi, OpCode.createSession, OpCode.closeSession -> true;
            default -> false;
        };
    }

    /** The type of its request to the leader, and of its transaction if it succeeds. */
    public int type() {
        return multi || changes == null ? OpCode.multi : changes.get(0).type();
    }

    /** Whether it makes a container or TTL node, which stock ZooKeeper 3.4 cannot store. */
    public boolean needsNewerFormat() {
        return changes != null && changes.stream()
                .anyMatch(change -> change.type() == Opcodes.CREATE_CONTAINER || change.type() == Opcodes.CREATE_TTL);
    }

    /** The level that its acknowledgement waits for, if it succeeds. */
    public Level level(Policy policy) {
        if (changes == null || !policy.acknowledgesEarly()) {
            return Level.DURABLE;
        }
        List<String> paths = new ArrayList<>(changes.size());
        boolean blind = true;
        for (Change change : changes) {
            paths.add(change.path());
            blind &= change.isBlind();
        }
        return policy.writeLevel(blind, paths);
    }

    /** Writes the request's body. A malformed one gets none, so that the leader too finds it malformed. */
    public void writeBody(ByteBuf out) {
        if (changes == null) {
            return;
        }
        for (Change change : changes) {
            if (multi) {
                Jute.write(new MultiHeader(change.type(), false, -1), out);
            }
            change.write(out);
        }
        if (multi) {
            Jute.write(new MultiHeader(-1, true, -1), out);
        }
    }

    private static Change readPart(int type, ByteBuffer body) {
        if (type == OpCode.setACL || type == OpCode.createSession || type == OpCode.closeSession) {
            throw new IllegalArgumentException("Operation " + type + " cannot be part of a multi");
        }
        return Change.read(type, body);
    }
}
