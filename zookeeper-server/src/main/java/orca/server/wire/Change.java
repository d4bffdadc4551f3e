package orca.server.wire;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.proto.CheckVersionRequest;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.DeleteRequest;
import org.apache.zookeeper.proto.SetACLRequest;
import org.apache.zookeeper.proto.SetDataRequest;
import org.jspecify.annotations.Nullable;

/** One operation of a write. Its {@link #type} and {@link #write} give the oldest form that expresses it. */
@SuppressWarnings("ArrayRecordComponent") // The data is passed on, never compared.
public sealed interface Change {
    int ANY_VERSION = -1;

    int type();

    void write(ByteBuf out);

    /** The node that it names; empty if none. */
    default String path() {
        return "";
    }

    /** Whether success reveals no version, order or absence that a lock, queue or compare-and-set could rest on. */
    default boolean isBlind() {
        return false;
    }

    /**
     * Reads one operation.
     *
     * @throws RuntimeException if it is malformed
     */
    static Change read(int type, ByteBuffer in) {
        return switch (type) {
            case OpCode.create, Opcodes.CREATE2, Opcodes.CREATE_CONTAINER, Opcodes.CREATE_TTL ->
                    new Create(Fields.string(in), Fields.bytes(in), Fields.acl(in), in.getInt(),
                            type == Opcodes.CREATE_TTL ? in.getLong() : -1, type != OpCode.create);
            case OpCode.delete -> new Delete(Fields.string(in), in.getInt());
            case OpCode.setData -> new SetData(Fields.string(in), Fields.bytes(in), in.getInt());
            case OpCode.setACL -> new SetAcl(Fields.string(in), Fields.acl(in), in.getInt());
            case OpCode.check -> new Check(Fields.string(in), in.getInt());
            case OpCode.createSession -> new OpenSession(in.getInt());
            case OpCode.closeSession -> new CloseSession();
            default -> throw new IllegalArgumentException("Operation " + type + " is no write");
        };
    }

    /**
     * Any kind of create.
     *
     * @param ttlMillis -1 if none is given
     * @param wantsStat whether the client expects the new node's Stat
     */
    record Create(String path, byte @Nullable [] data, List<ACL> acl, int flags, long ttlMillis, boolean wantsStat)
            implements Change {
        private static final int CONTAINER = 4;
        private static final int TTL = 5;
        private static final int SEQUENTIAL_TTL = 6;

        public boolean hasKnownFlags() {
            return flags >= 0 && flags <= SEQUENTIAL_TTL;
        }

        public boolean isEphemeral() {
            return flags == 1 || flags == 3;
        }

        public boolean isSequential() {
            return flags == 2 || flags == 3 || flags == SEQUENTIAL_TTL;
        }

        public boolean isContainer() {
            return flags == CONTAINER;
        }

        public boolean hasTtl() {
            return flags == TTL || flags == SEQUENTIAL_TTL;
        }

        @Override
        public int type() {
            return hasTtl() || ttlMillis != -1 ? Opcodes.CREATE_TTL
                    : isContainer() ? Opcodes.CREATE_CONTAINER : OpCode.create;
        }

        @Override
        public boolean isBlind() {
            return flags == 0;
        }

        @Override
        public void write(ByteBuf out) {
            Jute.write(new CreateRequest(path, data, acl, flags), out);
            if (type() == Opcodes.CREATE_TTL) {
                out.writeLong(ttlMillis);
            }
        }
    }

    /** Deletes a node. */
    record Delete(String path, int version) implements Change {
        @Override
        public int type() {
            return OpCode.delete;
        }

        @Override
        public void write(ByteBuf out) {
            Jute.write(new DeleteRequest(path, version), out);
        }
    }

    /** Replaces a node's data. */
    record SetData(String path, byte @Nullable [] data, int version) implements Change {
        @Override
        public int type() {
            return OpCode.setData;
        }

        @Override
        public boolean isBlind() {
            return version == ANY_VERSION;
        }

        @Override
        public void write(ByteBuf out) {
            Jute.write(new SetDataRequest(path, data, version), out);
        }
    }

    /** Replaces a node's ACL. */
    record SetAcl(String path, List<ACL> acl, int version) implements Change {
        @Override
        public int type() {
            return OpCode.setACL;
        }

        @Override
        public void write(ByteBuf out) {
            Jute.write(new SetACLRequest(path, acl, version), out);
        }
    }

    /** Makes a multi depend on a node's version. */
    record Check(String path, int version) implements Change {
        @Override
        public int type() {
            return OpCode.check;
        }

        @Override
        public void write(ByteBuf out) {
            Jute.write(new CheckVersionRequest(path, version), out);
        }
    }

    /** Starts a session. */
    record OpenSession(int timeoutMillis) implements Change {
        @Override
        public int type() {
            return OpCode.createSession;
        }

        @Override
        public void write(ByteBuf out) {
            out.writeInt(timeoutMillis);
        }
    }

    /** Ends a session. */
    record CloseSession() implements Change {
        @Override
        public int type() {
            return OpCode.closeSession;
        }

        @Override
        public void write(ByteBuf out) {}
    }
}
