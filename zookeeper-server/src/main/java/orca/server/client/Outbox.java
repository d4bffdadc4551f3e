package orca.server.client;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import orca.cad.Level;
import orca.cad.OutputGate;
import orca.server.wire.Jute;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.proto.ReplyHeader;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One connection's output, from the gate to the socket. Replies are serialized only as the socket takes them. */
final class Outbox {
    /** With this much unsent, the connection's requests wait. */
    private static final long MAX_HELD_BYTES = 1 << 20;
    /** Persistent watches cannot be made to wait, so with this much unsent the connection is closed. */
    private static final long MAX_EVENT_BYTES = Math.max(64L << 20, 80L * BinaryInputArchive.maxBuffer);
    private static final int WRITE_BYTES = 1 << 16;
    /** More than any reply needs beside what {@link Answer#weigh} counts. */
    private static final int REPLY_BYTES = 128;
    private static final int EVENT_XID = -1;
    private static final int PING_XID = -2;

    private sealed interface Message {}

    /** The gate's zxid replaces the header's, except in an event and where that is 0, which clients ignore. */
    private record Reply(ReplyHeader header, @Nullable Record body) implements Message {}

    private record Framed(ByteBuffer frame) implements Message {}

    private record Close() implements Message {}

    private final ClientConnection connection;
    private final Channel channel;
    private final ClientService service;
    private final OutputGate<Message> gate;

    /** What has passed the gate. Only the socket's own loop touches it. */
    private final List<Message> released = new ArrayList<>();
    private long releasedBytes;
    private Level level = Level.MEMORY;
    private long reveals;
    private boolean acknowledges;
    private boolean held;
    /** Nothing may overtake the connect response. */
    private boolean connected;
    /** An event was dropped, so nothing more may be sent. */
    private boolean overflowed;
    private long unansweredPings;

    Outbox(ClientConnection connection, Channel channel, ClientService service, long presentedZxid) {
        this.connection = connection;
        this.channel = channel;
        this.service = service;
        gate = new OutputGate<>(service.replica, presentedZxid);
    }

    /** Says what the next answer reveals, before upstream's code makes it. */
    void expect(Level needed, long index, boolean acknowledgesWrite) {
        level = needed;
        reveals = index;
        acknowledges = acknowledgesWrite;
        held = false;
    }

    /** Whether the expected answer had to wait for its own sake. */
    boolean wasHeld() {
        return held;
    }

    void reply(ReplyHeader header, @Nullable Record body) {
        held = add(new Reply(header, body), (int) Answer.weigh(body), level, reveals, acknowledges);
    }

    void connectResponse(ByteBuffer frame) {
        add(new Framed(frame), frame.remaining(), level, reveals, acknowledges);
    }

    void event(WatchedEvent event, long zxid) {
        if (gate.heldBytes() < MAX_EVENT_BYTES && !overflowed) {
            add(new Reply(new ReplyHeader(EVENT_XID, zxid, 0), event.getWrapper()), event.getPath().length(),
                    service.policy.revealLevel(), service.check.appliedIndex(), false);
        } else if (!overflowed) {
            overflowed = true;
            LoggerFactory.getLogger(Outbox.class).warn("Closing {}, which is not reading its watch events", channel);
            service.loop.execute(connection::close);
        }
    }

    void closeAfterQueued() {
        add(new Close(), 0, Level.MEMORY, 0, false);
    }

    /** Ping replies overtake held output, which would otherwise make the client give up its connection. */
    void ping() {
        unansweredPings++;
        service.markDirty(connection);
    }

    boolean isFull() {
        return gate.heldBytes() >= MAX_HELD_BYTES;
    }

    boolean isEmpty() {
        return gate.isEmpty() && unansweredPings == 0;
    }

    /** Takes from the gate what may leave, as far as one write goes. The socket's loop then calls {@link #write}. */
    void release(boolean inContact) {
        if (overflowed || !channel.isWritable()) {
            return;
        }
        while (releasedBytes < WRITE_BYTES) {
            long heldBytes = gate.heldBytes();
            Message message = connected && inContact && unansweredPings > 0 ? nextPingReply() : nextFromGate();
            if (message == null) {
                return;
            }
            released.add(message);
            releasedBytes += Math.max(REPLY_BYTES, heldBytes - gate.heldBytes());
            if (message instanceof Close) {
                return;
            }
            connection.countSent();
        }
        service.markDirty(connection);
    }

    /** Serializes and sends what was released. It needs no lock. */
    void write() {
        if (released.isEmpty()) {
            return;
        }
        ByteBuf out = channel.alloc().ioBuffer((int) releasedBytes);
        for (Message message : released) {
            serialize(message, out);
        }
        boolean closes = released.getLast() instanceof Close;
        released.clear();
        releasedBytes = 0;
        var _ = closes ? channel.writeAndFlush(out).addListener(ChannelFutureListener.CLOSE)
                : channel.writeAndFlush(out, channel.voidPromise());
    }

    private Message nextPingReply() {
        unansweredPings--;
        return new Reply(new ReplyHeader(PING_XID, 0, 0), null);
    }

    private @Nullable Message nextFromGate() {
        Message message = gate.release();
        if (message instanceof Reply reply) {
            ReplyHeader header = reply.header();
            if (header.getXid() != EVENT_XID && header.getZxid() != 0) {
                header.setZxid(gate.headerIndex());
            }
            if (reply.body() instanceof Answer answer) {
                answer.leave();
            }
        }
        connected |= message instanceof Framed;
        return message;
    }

    private static void serialize(Message message, ByteBuf out) {
        if (message instanceof Reply reply) {
            int start = out.writerIndex();
            ReplyHeader header = reply.header();
            out.writeInt(0).writeInt(header.getXid()).writeLong(header.getZxid()).writeInt(header.getErr());
            if (reply.body() != null) {
                Jute.write(reply.body(), out);
            }
            out.setInt(start, out.writerIndex() - start - Integer.BYTES);
        } else if (message instanceof Framed framed) {
            out.writeBytes(framed.frame());
        }
    }

    private boolean add(Message message, int bodyBytes, Level needed, long index, boolean acknowledgesWrite) {
        boolean waits = gate.add(new OutputGate.Item<>(message, bodyBytes + REPLY_BYTES, needed, index,
                service.check.appliedIndex(), acknowledgesWrite));
        if (waits) {
            service.sequencer.wake();
        }
        service.markDirty(connection);
        return waits;
    }
}
