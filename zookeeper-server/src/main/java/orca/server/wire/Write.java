package orca.server.wire;

import java.nio.ByteBuffer;
import java.util.List;
import orca.cad.Level;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Id;

/**
 * A client's write on its way to the leader.
 *
 * @param body the request as the client sent it
 * @param level what its acknowledgement will wait for if it succeeds
 */
public record Write(long sessionId, int xid, int type, ByteBuffer body, List<Id> authInfo, Level level) {

    /** The end of a session, decided by a server. */
    public static Write closing(long sessionId) {
        return new Write(sessionId, 0, OpCode.closeSession, ByteBuffer.allocate(0), List.of(), Level.DURABLE);
    }

    /** Whether a request of this type becomes a transaction. A {@code check} does so only inside a multi. */
    public static boolean isWrite(int type) {
        return switch (type) {
            case OpCode.create, OpCode.delete, OpCode.setData, OpCode.setACL, OpCode.multi, OpCode.createSession,
                    OpCode.closeSession -> true;
            default -> false;
        };
    }
}
