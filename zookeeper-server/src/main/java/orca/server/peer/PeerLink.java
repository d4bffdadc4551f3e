package orca.server.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import orca.server.wire.Jute;
import org.apache.zookeeper.data.Id;
import org.jspecify.annotations.Nullable;

/** A link to a peer on the event loop: reads packets in bulk, and writes once per turn. */
public abstract class PeerLink extends ByteToMessageDecoder {
    private static final int HEADER_BYTES = Integer.BYTES + Long.BYTES + Integer.BYTES;
    /** A PROPOSAL is closed once it has this much, so it is at most one transaction larger. */
    static final int BATCH_BYTES = 1 << 18;
    private static final long MAX_DATA_BYTES = 2L * Packets.MAX_TXN_BYTES + BATCH_BYTES;

    final PeerSocket socket;
    private @Nullable Channel channel;
    private @Nullable ByteBuf out;
    private int lengthAt;
    private long unsentBytes;
    private boolean closed;

    PeerLink(PeerSocket socket) {
        this.socket = socket;
    }

    /** Handles one packet. Its data is valid only during the call. */
    abstract void receive(int type, long zxid, ByteBuf data, List<Id> identities) throws IOException;

    /** Reports that the link has broken. */
    abstract void broken(Throwable cause);

    /** Writes to the socket what this turn has produced. */
    public final void flush() {
        if (out != null && channel != null) {
            int bytes = out.readableBytes();
            unsentBytes += bytes;
            ByteBuf full = out;
            out = null;
            var unused = channel.writeAndFlush(full).addListener(sent -> unsentBytes -= bytes);
        }
    }

    /** Closes the link, without a report. */
    public final void close() {
        closed = true;
        if (out != null) {
            out.release();
            out = null;
        }
        if (channel == null) {
            socket.close();
        } else {
            var unused = channel.close();
        }
    }

    final boolean isClosed() {
        return closed;
    }

    /** What the peer's socket has not taken yet. */
    final long unsentBytes() {
        return unsentBytes;
    }

    /** Starts a packet, and returns the buffer for its data. */
    final ByteBuf begin(int type, long zxid) {
        if (out != null && out.writerIndex() >= BATCH_BYTES) {
            flush();
        }
        if (out == null) {
            out = ByteBufAllocator.DEFAULT.ioBuffer(1 << 14);
        }
        lengthAt = out.writeInt(type).writeLong(zxid).writerIndex();
        return out.writeInt(0);
    }

    final void end(ByteBuf data) {
        end(data, List.of());
    }

    final void end(ByteBuf data, List<Id> identities) {
        data.setInt(lengthAt, data.writerIndex() - lengthAt - Integer.BYTES).writeInt(identities.size());
        for (Id identity : identities) {
            Jute.write(identity, data);
        }
    }

    @Override
    public final void handlerAdded(ChannelHandlerContext context) {
        channel = context.channel();
    }

    @Override
    protected final void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) throws IOException {
        while (!closed && in.readableBytes() >= HEADER_BYTES) {
            int start = in.readerIndex();
            int type = in.readInt();
            long zxid = in.readLong();
            ByteBuf data = readBuffer(in);
            List<Id> identities = data == null ? null : readIdentities(in);
            if (data == null || identities == null) {
                in.readerIndex(start);
                return;
            }
            receive(type, zxid, data, identities);
        }
        if (closed) {
            in.skipBytes(in.readableBytes());
        }
    }

    @Override
    public final void channelInactive(ChannelHandlerContext context) throws Exception {
        exceptionCaught(context, new EOFException("the peer closed the link"));
        super.channelInactive(context);
    }

    @Override
    public final void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!closed) {
            close();
            broken(cause);
        }
    }

    /** Returns null if it has not all arrived. A null buffer reads as an empty one. */
    private static @Nullable ByteBuf readBuffer(ByteBuf in) throws IOException {
        if (in.readableBytes() < Integer.BYTES) {
            return null;
        }
        int length = in.readInt();
        if (length < -1 || length > MAX_DATA_BYTES) {
            throw new IOException("A peer sent a field of " + length + " bytes; is jute.maxbuffer the same on both?");
        }
        return in.readableBytes() < length ? null : in.readSlice(Math.max(length, 0));
    }

    private static @Nullable List<Id> readIdentities(ByteBuf in) throws IOException {
        if (in.readableBytes() < Integer.BYTES) {
            return null;
        }
        int count = in.readInt();
        List<Id> identities = count > 0 ? new ArrayList<>(1) : List.of();
        while (identities.size() < count) {
            ByteBuf scheme = readBuffer(in);
            ByteBuf id = scheme == null ? null : readBuffer(in);
            if (scheme == null || id == null) {
                return null;
            }
            identities.add(new Id(scheme.toString(UTF_8), id.toString(UTF_8)));
        }
        return identities;
    }
}
