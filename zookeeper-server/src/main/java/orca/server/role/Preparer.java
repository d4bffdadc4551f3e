package orca.server.role;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import orca.server.peer.Packets;
import orca.server.storage.LogEntry;
import orca.server.wire.Write;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ServerAdapter;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.ErrorTxn;
import org.apache.zookeeper.txn.TxnHeader;

/** Gives each write the next zxid and, by way of upstream's preparation, its transaction. A refusal is one too. */
final class Preparer {
    private final ServerAdapter server;
    private final SessionTable sessions;
    private final ByteBuf scratch = Unpooled.buffer();

    Preparer(ServerAdapter server, SessionTable sessions) {
        this.server = server;
        this.sessions = sessions;
    }

    /** Prepares a write that came by way of {@code owner}. */
    LogEntry prepare(Write write, Object owner) {
        long zxid = server.getZxid() + 1;
        boolean ofSession = write.type() == OpCode.createSession || write.type() == OpCode.closeSession;
        try {
            // Upstream would report this for a multi as the failure of its first operation.
            if (!ofSession) {
                sessions.checkSession(write.sessionId(), owner);
            }
        } catch (KeeperException e) {
            return refuse(write, zxid, e.code());
        }
        Request request =
                new Request(null, write.sessionId(), write.xid(), write.type(), write.body(), write.authInfo());
        request.setOwner(owner);
        server.prepare(request);
        if (request.hdr == null || request.txn instanceof ErrorTxn) {
            return refuse(write, zxid,
                    request.txn instanceof ErrorTxn e ? Code.get(e.getErr()) : Code.MARSHALLINGERROR);
        }
        if (!ofSession && server.isChangedBy(zxid, EpochNode.PATH)) {
            return refuse(write, zxid, Code.NOAUTH);
        }
        LogEntry entry = LogEntry.of(request.hdr, request.txn, scratch);
        // A transaction can outgrow its request, and no server could read this one back.
        return entry.bytes().length > Packets.MAX_TXN_BYTES ? refuse(write, zxid, Code.BADARGUMENTS) : entry;
    }

    /** Makes a transaction of the server's own, which belongs to no session. */
    LogEntry own(Record body) {
        return entry(0, 0, server.getZxid() + 1, body instanceof CreateTxn ? OpCode.create : OpCode.setData, body);
    }

    private LogEntry refuse(Write write, long zxid, Code reason) {
        server.abandon(zxid);
        return entry(write.sessionId(), write.xid(), zxid, OpCode.error, new ErrorTxn(reason.intValue()));
    }

    private LogEntry entry(long sessionId, int xid, long zxid, int type, Record body) {
        server.setZxid(zxid);
        return LogEntry.of(new TxnHeader(sessionId, xid, zxid, System.currentTimeMillis(), type), body, scratch);
    }
}
