package orca.server.storage;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.nio.ByteBuffer;
import orca.server.wire.Jute;
import org.apache.jute.Record;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.txn.TxnHeader;
import org.jspecify.annotations.Nullable;

/** A transaction, and the one serialized form of it that the log and every peer share. */
public final class LogEntry {
    private final TxnHeader header;
    private final @Nullable Record body;
    private final byte[] bytes;

    private LogEntry(TxnHeader header, @Nullable Record body, byte[] bytes) {
        this.header = header;
        this.body = body;
        this.bytes = bytes;
    }

    /** Serializes a transaction by way of a scratch buffer, whose content is lost. */
    public static LogEntry of(TxnHeader header, @Nullable Record body, ByteBuf scratch) {
        Jute.write(header, scratch.clear());
        if (body != null) {
            Jute.write(body, scratch);
        }
        return new LogEntry(header, body, ByteBufUtil.getBytes(scratch));
    }

    public static LogEntry parse(byte[] bytes) throws IOException {
        try {
            ByteBuffer in = ByteBuffer.wrap(bytes);
            TxnHeader header = Transactions.header(in);
            return new LogEntry(header, Transactions.body(header.getType(), in), bytes);
        } catch (RuntimeException e) {
            throw new IOException("Malformed transaction: " + e, e);
        }
    }

    /** Reads the zxid of a serialized transaction, which comes after its session id and xid. */
    public static long zxidOf(byte[] bytes) {
        return ByteBuffer.wrap(bytes).getLong(Long.BYTES + Integer.BYTES);
    }

    public long zxid() {
        return header.getZxid();
    }

    public TxnHeader header() {
        return header;
    }

    public @Nullable Record body() {
        return body;
    }

    public byte[] bytes() {
        return bytes;
    }

    /** Whether it records a write that was refused, and so changes nothing. */
    public boolean isFailure() {
        return header.getType() == OpCode.error || (body instanceof Multi multi && multi.isFailed());
    }
}
