package orca.server.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import orca.server.wire.Fields;
import orca.server.wire.Opcodes;
import org.apache.jute.InputArchive;
import org.apache.jute.OutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.proto.CreateRequest;
import org.jspecify.annotations.Nullable;

/** The creation of a container or TTL node, in ZooKeeper 3.9's format. */
@SuppressWarnings("ArrayRecordComponent") // The data is passed on, never compared.
public record SelfDeletingTxn(String path, byte @Nullable [] data, List<ACL> acl, int parentCversion, long owner)
        implements Record {

    static SelfDeletingTxn read(int type, ByteBuffer in) {
        return new SelfDeletingTxn(Fields.string(in), Fields.bytes(in), Fields.acl(in), in.getInt(),
                type == Opcodes.CREATE_TTL ? Owners.ofTtl(in.getLong()) : Owners.CONTAINER);
    }

    @Override
    public void serialize(OutputArchive out, String tag) throws IOException {
        // The same four fields.
        new CreateRequest(path, data, acl, parentCversion).serialize(out, tag);
        if (owner != Owners.CONTAINER) {
            out.writeLong(Owners.ttlMillis(owner), "ttl");
        }
    }

    @Override
    public void deserialize(InputArchive in, String tag) {
        throw new UnsupportedOperationException();
    }
}
