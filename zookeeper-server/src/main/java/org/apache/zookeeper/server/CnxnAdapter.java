package org.apache.zookeeper.server;

import java.io.PrintWriter;
import java.nio.ByteBuffer;
import org.apache.zookeeper.Login;
import org.apache.zookeeper.common.Time;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** Opens the package-private half of {@link ServerCnxn} to an implementation in another package. */
@NullMarked
public abstract class CnxnAdapter extends ServerCnxn {
    private volatile long sessionId;
    private volatile int sessionTimeout;

    protected CnxnAdapter(@Nullable Login saslLogin) {
        if (saslLogin != null) {
            zooKeeperSaslServer = new ZooKeeperSaslServer(saslLogin);
        }
    }

    /** Queues the connect response, already framed. */
    protected abstract void sendConnectResponse(ByteBuffer frame);

    /** Closes the connection after what is queued. */
    @Override
    public abstract void sendCloseSession();

    @Override
    public abstract void close();

    @Override
    public abstract void enableRecv();

    @Override
    public abstract void disableRecv();

    @Override
    public final long getSessionId() {
        return sessionId;
    }

    @Override
    public final void setSessionId(long id) {
        sessionId = id;
    }

    @Override
    public final int getSessionTimeout() {
        return sessionTimeout;
    }

    @Override
    public final void setSessionTimeout(int millis) {
        sessionTimeout = millis;
    }

    /** Clients before 3.4 send no read-only flag, and expect none back. */
    public final void setSendsReadOnlyFlag(boolean sends) {
        isOldClient = !sends;
    }

    protected final void countAnswer(Request request, String name, long zxid) {
        serverStats().updateLatency(request.createTime);
        updateStatsForResponse(request.cxid, zxid, name, request.createTime, Time.currentElapsedTime());
    }

    public final void describe(PrintWriter out, boolean brief) {
        dumpConnectionInfo(out, brief);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Upstream's sentinel is an empty buffer.
    final void sendBuffer(ByteBuffer frame) {
        if (frame == ServerCnxnFactory.closeConn) {
            sendCloseSession();
        } else {
            sendConnectResponse(frame);
        }
    }
}
