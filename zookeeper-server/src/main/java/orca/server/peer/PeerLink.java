package orca.server.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import orca.server.wire.Jute;
import org.apache.zookeeper.data.Id;
import org.jspecify.annotations.Nullable;

/** A link to a peer on the main loop: reads packets in bulk, and writes once per turn. */
public abstract class PeerLink extends ByteToMessageDecoder {
    private static final int HEADER_BYTES = Integer.BYTES + Long.BYTES + Integer.BYTES;
    /** A PROPOSAL holds no more than this, unless it holds only one transaction. */
    static final int BATCH_BYTES = 1 << 18;
    /** The largest size that Netty's pool keeps at hand for each thread. */
    private static final int MIN_BUFFER_BYTES = 1 << 15;
    /** Enough for most packets. */
    private static final int SPARE_BYTES = 1 << 12;
    private static final long MAX_DATA_BYTES = 2L * Packets.MAX_TXN_BYTES + BATCH_BYTES;

    final PeerSocket socket;
    /** Buffers that are full. Any loop may fill one, but only the main loop's writes reach the socket in order. */
    private final Queue<ByteBuf> full = new ArrayDeque<>();
    private @Nullable Channel channel;
    private @Nullable ByteBuf out;
    private int lengthAt;
    private boolean staged;
    private boolean closed;

    PeerLink(PeerSocket socket) {
        this.socket = socket;
    }

    /** Handles one packet. Its data is valid only during the call. */
    abstract void receive(int type, long zxid, ByteBuf data, List<Id> identities) throws IOException;

    /** Reports that the link has broken. */
    abstract void broken(Throwable cause);

    /** Queues on the channel what this turn has produced. */
    public final void stage() {
        seal();
        while (channel != null && !full.isEmpty()) {
            var _ = channel.write(full.remove(), channel.voidPromise());
            staged = true;
        }
    }

    /** Writes to the socket what is staged. It needs no lock. */
    public final void flush() {
        if (staged && channel != null) {
            staged = false;
            channel.flush();
        }
    }

    /** Closes the link, without a report. */
    public final void close() {
        closed = true;
        flush();
        seal();
        full.forEach(ByteBuf::release);
        full.clear();
        if (channel == null) {
            socket.close();
        } else {
            var _ = channel.close();
        }
    }

    final boolean isClosed() {
        return closed;
    }

    /** What the peer's socket has not taken yet. */
    final long unsentBytes() {
        return channel == null ? 0 : channel.bytesBeforeWritable();
    }

    /** Starts a packet, and returns the buffer for its data. */
    final ByteBuf begin(int type, long zxid) {
        return begin(type, zxid, 0);
    }

    /** Starts a packet with about this much data, so that its buffer is not copied again and again as it grows. */
    final ByteBuf begin(int type, long zxid, int dataBytes) {
        if (out != null && out.writableBytes() < dataBytes + SPARE_BYTES) {
            seal();
        }
        if (out == null) {
            out = PooledByteBufAllocator.DEFAULT.ioBuffer(Math.max(MIN_BUFFER_BYTES, dataBytes + SPARE_BYTES));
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

    private void seal() {
        if (out != null) {
            full.add(out);
            out = null;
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
