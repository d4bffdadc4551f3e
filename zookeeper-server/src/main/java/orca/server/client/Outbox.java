package orca.server.client;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import java.nio.ByteBuffer;
import orca.cad.Level;
import orca.cad.OutputGate;
import orca.server.wire.Jute;
import org.apache.jute.Record;
import org.apache.zookeeper.MultiResponse;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.proto.CreateResponse;
import org.apache.zookeeper.proto.GetACLResponse;
import org.apache.zookeeper.proto.GetChildren2Response;
import org.apache.zookeeper.proto.GetChildrenResponse;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.SyncResponse;
import org.jspecify.annotations.Nullable;

/** One connection's output, from the gate to the socket. Replies are serialized only as the socket takes them. */
final class Outbox {
    /** With this much unsent, the connection's requests wait. */
    private static final long MAX_HELD_BYTES = 1 << 20;
    private static final int WRITE_BYTES = 1 << 16;
    private static final int REPLY_HEADER_BYTES = 20;
    private static final int PING_XID = -2;

    private sealed interface Message {}

    /** A zxid that is not positive stays as it is, since clients ignore it; any other is replaced by the gate's. */
    private record Reply(ReplyHeader header, @Nullable Record body) implements Message {}

    private record Framed(ByteBuffer frame) implements Message {}

    private record Close() implements Message {}

    private final ClientConnection connection;
    private final Channel channel;
    private final ClientService service;
    private final OutputGate<Message> gate;

    private Level level = Level.MEMORY;
    private long reveals;
    private boolean acknowledges;
    private boolean held;
    /** Nothing may overtake the connect response. */
    private boolean connected;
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
        held = add(new Reply(header, body), weigh(body), level, reveals, acknowledges);
    }

    void connectResponse(ByteBuffer frame) {
        add(new Framed(frame), frame.remaining(), level, reveals, acknowledges);
    }

    void event(WatchedEvent event) {
        add(new Reply(new ReplyHeader(-1, -1, 0), event.getWrapper()), event.getPath().length(),
                service.policy.revealLevel(), service.check.appliedIndex(), false);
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

    /** Sends what may leave, as far as the socket takes it. */
    void send(boolean inContact) {
        boolean more = true;
        while (more && channel.isWritable() && !isEmpty()) {
            ByteBuf out = channel.alloc().ioBuffer(
                    (int) Math.min(gate.heldBytes() + REPLY_HEADER_BYTES, 2L * WRITE_BYTES));
            for (; connected && inContact && unansweredPings > 0 && out.writerIndex() < WRITE_BYTES;
                    unansweredPings--) {
                write(new Reply(new ReplyHeader(PING_XID, 0, 0), null), out);
            }
            while (more && out.writerIndex() < WRITE_BYTES) {
                Message message = gate.release();
                if (message instanceof Close) {
                    var unused = channel.writeAndFlush(out).addListener(ChannelFutureListener.CLOSE);
                    return;
                }
                more = message != null;
                if (message != null) {
                    write(message, out);
                }
            }
            if (out.isReadable()) {
                var unused = channel.writeAndFlush(out, channel.voidPromise());
            } else {
                out.release();
            }
        }
    }

    private void write(Message message, ByteBuf out) {
        connection.countSent();
        if (message instanceof Reply reply) {
            int start = out.writerIndex();
            ReplyHeader header = reply.header();
            out.writeInt(0).writeInt(header.getXid());
            out.writeLong(header.getZxid() > 0 ? gate.headerIndex() : header.getZxid()).writeInt(header.getErr());
            if (reply.body() != null) {
                Jute.write(reply.body(), out);
            }
            out.setInt(start, out.writerIndex() - start - Integer.BYTES);
        } else if (message instanceof Framed framed) {
            out.writeBytes(framed.frame());
            connected = true;
        }
    }

    private boolean add(Message message, int bodyBytes, Level needed, long index, boolean acknowledgesWrite) {
        service.markDirty(connection);
        return gate.add(new OutputGate.Item<>(message, bodyBytes + 128, needed, index, service.check.appliedIndex(),
                acknowledgesWrite));
    }

    /** Roughly the memory that a reply holds on to. */
    private static int weigh(@Nullable Record body) {
        if (body instanceof GetDataResponse data) {
            return data.getData() == null ? 0 : data.getData().length;
        } else if (body instanceof GetChildrenResponse children) {
            return 32 * children.getChildren().size();
        } else if (body instanceof GetChildren2Response children) {
            return 32 * children.getChildren().size();
        } else if (body instanceof GetACLResponse acl) {
            return 64 * acl.getAcl().size();
        } else if (body instanceof MultiResponse multi) {
            return 128 * multi.size();
        } else if (body instanceof SyncResponse sync) {
            return sync.getPath() == null ? 0 : sync.getPath().length();
        } else if (body instanceof CreateResponse created) {
            return created.getPath().length();
        }
        return 0;
    }
}
