package orca.client;

import java.io.IOException;
import java.util.Objects;
import org.apache.jute.InputArchive;
import org.apache.jute.OutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.proto.ReplyHeader;
import org.jspecify.annotations.Nullable;

/**
 * One request in its envelope, and the reply to it, in the form that the stock client carries.
 *
 * @param <T> what the reply's body is decoded to
 */
final class Packet<T> implements Record {
    static final int ENVELOPE = 0x4f52;
    static final int BEHIND = -0x4f01;
    static final int OTHER_EPOCH = -0x4f02;
    static final long AS_THE_MODE = -1;
    static final long ANY_AGE = Long.MAX_VALUE;
    /** The request's header and its envelope. */
    static final int OVERHEAD_BYTES = 3 * Integer.BYTES + 3 * Long.BYTES + 1;

    /**
     * What the server holds a request to.
     *
     * @param epoch the server must be in it, so what the client has learned of that epoch still holds
     * @param waits for a read, to take a barrier rather than redirect; for a write, to be durable
     */
    record Terms(long epoch, long minIndex, long maxAgeNanos, boolean waits) {}

    interface Encoder {
        void write(OutputArchive out) throws IOException;
    }

    interface Decoder<T> {
        T read(InputArchive in) throws IOException;
    }

    final ReplyHeader header = new ReplyHeader();

    private final int type;
    private final Terms terms;
    private final Encoder encoder;
    private final Decoder<T> decoder;
    private @Nullable T body;

    Packet(int type, Terms terms, Encoder encoder, Decoder<T> decoder) {
        this.type = type;
        this.terms = terms;
        this.encoder = encoder;
        this.decoder = decoder;
    }

    static <R extends Record> R fill(R record, InputArchive in) throws IOException {
        record.deserialize(in, "");
        return record;
    }

    /** Whether the connection failed, rather than the server answered. */
    static boolean isBroken(int code) {
        return code == Code.CONNECTIONLOSS.intValue() || code == Code.SESSIONEXPIRED.intValue()
                || code == Code.SESSIONMOVED.intValue() || code == Code.AUTHFAILED.intValue();
    }

    /** Only a reply without an error has one. */
    T body() {
        return Objects.requireNonNull(body);
    }

    @Override
    public void serialize(OutputArchive out, String tag) throws IOException {
        out.writeInt(type, "");
        out.writeLong(terms.epoch, "");
        out.writeLong(terms.minIndex, "");
        out.writeLong(terms.maxAgeNanos, "");
        out.writeBool(terms.waits, "");
        encoder.write(out);
    }

    @Override
    public void deserialize(InputArchive in, String tag) throws IOException {
        body = decoder.read(in);
    }
}
