package orca.server.storage;

import java.nio.ByteBuffer;
import orca.server.wire.Fields;
import orca.server.wire.Opcodes;
import org.apache.jute.Record;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.txn.CheckVersionTxn;
import org.apache.zookeeper.txn.CreateSessionTxn;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.DeleteTxn;
import org.apache.zookeeper.txn.ErrorTxn;
import org.apache.zookeeper.txn.SetACLTxn;
import org.apache.zookeeper.txn.SetDataTxn;
import org.apache.zookeeper.txn.Txn;
import org.apache.zookeeper.txn.TxnHeader;
import org.jspecify.annotations.Nullable;

/** Reads transactions of ZooKeeper 3.4 to 3.9. What later versions append, such as a digest, is ignored. */
final class Transactions {
    private Transactions() {}

    static TxnHeader header(ByteBuffer in) {
        return new TxnHeader(in.getLong(), in.getInt(), in.getLong(), in.getLong(), in.getInt());
    }

    /**
     * Reads the body of a transaction, or of a part of a multi.
     *
     * @throws RuntimeException if it is malformed, or of an unknown type
     */
    static @Nullable Record body(int type, ByteBuffer in) {
        return switch (type) {
            // Before 3.4 the parent's cversion was not logged.
            case OpCode.create, Opcodes.CREATE2 -> new CreateTxn(Fields.string(in), Fields.bytes(in), Fields.acl(in),
                    in.get() != 0, in.hasRemaining() ? in.getInt() : -1);
            case Opcodes.CREATE_CONTAINER, Opcodes.CREATE_TTL -> SelfDeletingTxn.read(type, in);
            case OpCode.delete, Opcodes.DELETE_CONTAINER -> new DeleteTxn(Fields.string(in));
            case OpCode.setData, Opcodes.RECONFIG -> new SetDataTxn(Fields.string(in), Fields.bytes(in), in.getInt());
            case OpCode.setACL -> new SetACLTxn(Fields.string(in), Fields.acl(in), in.getInt());
            case OpCode.check -> new CheckVersionTxn(Fields.string(in), in.getInt());
            case OpCode.multi -> Multi.of(Fields.list(in, part -> new Txn(part.getInt(), Fields.bytes(part))));
            case OpCode.createSession -> new CreateSessionTxn(in.getInt());
            case OpCode.closeSession -> CloseSessionTxn.read(in);
            case OpCode.error -> new ErrorTxn(in.getInt());
            default -> throw new IllegalArgumentException("unknown type " + type);
        };
    }

    /** The type by which ZooKeeper 3.4 knows the same change. */
    static int olderType(int type) {
        return switch (type) {
            case Opcodes.CREATE2, Opcodes.CREATE_CONTAINER, Opcodes.CREATE_TTL -> OpCode.create;
            case Opcodes.DELETE_CONTAINER -> OpCode.delete;
            case Opcodes.RECONFIG -> OpCode.setData;
            default -> type;
        };
    }
}
