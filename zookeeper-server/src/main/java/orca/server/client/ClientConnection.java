package orca.server.client;

import io.netty.channel.Channel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.util.List;
import orca.cad.Level;
import orca.cad.Zxids;
import orca.server.storage.Watches;
import orca.server.wire.Opcodes;
import org.apache.jute.Record;
import org.apache.zookeeper.Login;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.common.Time;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.server.AccessControl;
import org.apache.zookeeper.server.CnxnAdapter;
import org.apache.zookeeper.server.Request;
import org.apache.zookeeper.server.ServerAdapter;
import org.apache.zookeeper.server.ServerStats;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A client's connection from its connect request on: the handshake, and upstream's view of it. */
final class ClientConnection extends CnxnAdapter implements Watches.Subscriber {
    private static final Logger LOG = LoggerFactory.getLogger(ClientConnection.class);
    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    /** What a reconnect does once a barrier has passed. */
    private record Step(long ticket, Runnable action) {}

    final RequestQueue requests;
    final Outbox outbox;
    final Lane lane;
    /** Whether it is in the lists of those names. */
    boolean dirty;
    boolean touched;

    private final Channel channel;
    private final InetSocketAddress remote;
    private final ClientService service;
    private final long presentedZxid;
    private List<Id> identities = List.of();
    private @Nullable Step nextStep;
    private boolean hasSession;
    private boolean closed;

    ClientConnection(Channel channel, InetSocketAddress remote, ClientService service, @Nullable Login saslLogin,
            long presentedZxid) {
        super(saslLogin);
        this.channel = channel;
        this.remote = remote;
        this.service = service;
        this.presentedZxid = presentedZxid;
        lane = service.lane(channel.eventLoop());
        outbox = new Outbox(this, channel, service, presentedZxid);
        requests = new RequestQueue(this, service, outbox);
        addAuthInfo(new Id("ip", remote.getAddress().getHostAddress()));
        resetStats();
    }

    void connect(ConnectRequest request) {
        packetReceived();
        ServerAdapter server = service.server;
        int timeout = Math.min(Math.max(request.getTimeOut(), server.getMinSessionTimeout()),
                server.getMaxSessionTimeout());
        setSessionTimeout(timeout);
        long sessionId = request.getSessionId();
        if (service.sequencer.isReadOnly() && (sessionId == 0 || server.isPassword(sessionId, request.getPasswd()))) {
            if (isCaughtUpWithClient()) {
                service.bind(sessionId == 0 ? service.newSessionId() : sessionId, this);
                server.finishSessionInit(this, true);
            }
        } else if (sessionId == 0) {
            if (isCaughtUpWithClient()) {
                service.bind(service.newSessionId(), this);
                requests.createSession(new Request(this, getSessionId(), 0, OpCode.createSession,
                        ByteBuffer.allocate(Integer.BYTES).putInt(0, timeout), identities));
            }
        } else if (service.sequencer.isReadOnly()) {
            server.finishSessionInit(this, false);
        } else {
            setSessionId(sessionId);
            // Which passwords are good is replicated state, and this server may be behind the one that gave it out.
            afterBarrier(() -> resume(request.getPasswd()));
        }
    }

    /** Takes one frame, without its length. */
    void receive(ByteBuffer frame) {
        if (closed) {
            return;
        }
        packetReceived();
        if (hasSession) {
            service.touch(this);
        }
        int xid = frame.getInt();
        int type = frame.getInt();
        if (type == OpCode.ping) {
            outbox.ping();
            return;
        }
        Envelope envelope = type == Opcodes.ENVELOPE ? Envelope.read(frame) : null;
        if (envelope != null) {
            type = envelope.type();
        }
        // A session is made by connecting. As a request, that opcode is as unknown as any.
        requests.add(new Request(this, getSessionId(), xid, type == OpCode.createSession ? OpCode.error : type,
                frame.slice(), identities()), envelope);
        if (requests.isBlocked() || requests.isFull()) {
            service.markDirty(this);
        }
    }

    /** Does whatever has become possible, and says whether anything is left waiting. */
    boolean progress(boolean inContact) {
        if (nextStep != null && nextStep.ticket() <= service.replica.passedBarrier()) {
            Runnable action = nextStep.action();
            nextStep = null;
            action.run();
        }
        requests.advance();
        dirty = false;
        boolean wasFull = outbox.isFull();
        if (!closed) {
            outbox.release(inContact);
        }
        if (wasFull && !outbox.isFull()) {
            service.markDirty(this);
        }
        if (channel.config().isAutoRead() == requests.isFull()) {
            channel.config().setAutoRead(!requests.isFull());
        }
        return !closed && (nextStep != null || requests.isBlocked() || requests.isFull() || !outbox.isEmpty());
    }

    /** Stands in for the client's pings while they sit unread behind its requests, through no fault of its own. */
    void keepAliveIfThrottled() {
        if (hasSession && requests.isFull() && channel.isWritable()) {
            service.touch(this);
            // By now it has sent one.
            if (Time.currentElapsedTime() - getLastResponseTime() > getSessionTimeout() / 3) {
                outbox.ping();
            }
        }
    }

    void authenticate(Request request) {
        outbox.expect(Level.MEMORY, 0, false);
        try {
            service.server.processPacket(this, ByteBuffer.allocate(HEADER_BYTES + request.request.remaining())
                    .putInt(request.cxid).putInt(request.type).put(request.request).flip());
        } catch (IOException | RuntimeException e) {
            LOG.warn("Closing the connection from {}: malformed authentication packet ({})", remote, e.toString());
            close();
        }
    }

    /** An unchanging copy, since a write may be prepared after a later authentication. */
    List<Id> identities() {
        return identities;
    }

    boolean mayRead(List<ACL> acl) {
        return AccessControl.allows(acl, Perms.READ, identities);
    }

    /** Answers a request, which {@code cons} shows by the given name. */
    void answer(Request request, String name, int error, @Nullable Record body) {
        long zxid = service.check.appliedIndex();
        countAnswer(request, name, zxid);
        outbox.reply(new ReplyHeader(request.cxid, zxid, error), error == 0 ? body : null);
    }

    void sessionCreated(Request request) {
        countAnswer(request, "SESS", service.check.appliedIndex());
        service.server.finishSessionInit(this, true);
    }

    void countSent() {
        packetSent();
    }

    @Override
    public void addAuthInfo(Id id) {
        super.addAuthInfo(id);
        identities = List.copyOf(authInfo);
    }

    @Override
    public boolean removeAuthInfo(Id id) {
        boolean removed = super.removeAuthInfo(id);
        identities = List.copyOf(authInfo);
        return removed;
    }

    @Override
    public void sendResponse(ReplyHeader header, @Nullable Record body, @Nullable String tag) {
        outbox.reply(header, body);
    }

    /** Tells of a change that the client missed while it was away, whose zxid is not known. */
    @Override
    public void process(WatchedEvent event) {
        outbox.event(event, -1);
    }

    @Override
    public void changed(WatchedEvent event, List<ACL> acl) {
        if (mayRead(acl)) {
            outbox.event(event, service.check.appliedIndex());
        }
    }

    @Override
    protected void sendConnectResponse(ByteBuffer frame) {
        if (service.sequencer.isReadOnly()) {
            // The flag comes last. Upstream sets it by the server's class.
            frame.put(frame.limit() - 1, (byte) 1);
        }
        outbox.connectResponse(frame);
    }

    @Override
    public void sendCloseSession() {
        if (service.loop.isHeld()) {
            disableRecv();
            outbox.closeAfterQueued();
        } else {
            service.loop.execute(this::close);
        }
    }

    @Override
    public void enableRecv() {
        hasSession = true;
        requests.setOpen(true);
    }

    @Override
    public void disableRecv() {
        hasSession = false;
        requests.setOpen(false);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            nextStep = null;
            requests.clear();
            service.closed(this);
            var _ = channel.close();
        }
    }

    @Override
    public InetAddress getSocketAddress() {
        return remote.getAddress();
    }

    @Override
    public InetSocketAddress getRemoteSocketAddress() {
        return remote;
    }

    @Override
    public long getOutstandingRequests() {
        return requests.size();
    }

    @Override
    public int getInterestOps() {
        return channel.config().isAutoRead() ? SelectionKey.OP_READ : 0;
    }

    @Override
    protected ServerStats serverStats() {
        return service.server.serverStats();
    }

    private void resume(byte @Nullable [] password) {
        if (service.server.isPassword(getSessionId(), password)) {
            service.bind(getSessionId(), this);
            service.sequencer.resume(getSessionId(), getSessionTimeout(), presentedZxid,
                    valid -> afterBarrier(() -> finishReconnect(valid)));
        } else {
            // Whoever has the session keeps it.
            service.server.finishSessionInit(this, false);
        }
    }

    private void afterBarrier(Runnable action) {
        if (!closed) {
            nextStep = new Step(service.requestBarrier(), action);
            service.markDirty(this);
        }
    }

    /** Either answer tells of everything that the leader had: the session's own writes, or its expiry. */
    private void finishReconnect(boolean valid) {
        if (isCaughtUpWithClient()) {
            outbox.expect(service.policy.revealLevel(), service.check.appliedIndex(), false);
            service.server.finishSessionInit(this, valid);
        }
    }

    /** Closes the connection if not, so that the client tries another server. */
    private boolean isCaughtUpWithClient() {
        if (presentedZxid > service.check.appliedIndex()) {
            LOG.info("Refusing {}, which has seen {}; this server is at {}", remote, Zxids.hex(presentedZxid),
                    Zxids.hex(service.check.appliedIndex()));
            close();
        }
        return !closed;
    }
}
