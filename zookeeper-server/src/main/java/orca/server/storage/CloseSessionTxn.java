package orca.server.storage;

import java.nio.ByteBuffer;
import java.util.List;
import orca.server.wire.Fields;
import org.apache.jute.InputArchive;
import org.apache.jute.OutputArchive;
import org.apache.jute.Record;
import org.jspecify.annotations.Nullable;

/** The ephemerals that a session's close deleted, as ZooKeeper 3.6 and later log them. ORCA only reads it. */
record CloseSessionTxn(List<String> deleted) implements Record {
    private static final int DIGEST_BYTES = Integer.BYTES + Long.BYTES;

    /** Returns null if no list was logged. A digest may follow either way; alone, it starts with its version, 2. */
    static @Nullable CloseSessionTxn read(ByteBuffer in) {
        boolean onlyDigest = in.remaining() == DIGEST_BYTES && in.getInt(in.position()) > 1;
        return !in.hasRemaining() || onlyDigest ? null : new CloseSessionTxn(Fields.list(in, Fields::string));
    }

    @Override
    public void serialize(OutputArchive out, String tag) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void deserialize(InputArchive in, String tag) {
        throw new UnsupportedOperationException();
    }
}
