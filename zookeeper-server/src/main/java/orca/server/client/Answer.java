package orca.server.client;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.jute.InputArchive;
import org.apache.jute.OutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.GetACLResponse;
import org.apache.zookeeper.proto.GetChildren2Response;
import org.apache.zookeeper.proto.GetChildrenResponse;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.proto.MultiHeader;
import org.apache.zookeeper.proto.SyncResponse;
import org.apache.zookeeper.proto.WatcherEvent;
import org.jspecify.annotations.Nullable;

/** The body of a reply that upstream has no class for. It shares the tree's data until the socket takes it. */
final class Answer implements Record {
    private interface Field {
        void write(OutputArchive out) throws IOException;
    }

    private final List<Field> fields = new ArrayList<>();
    private long bytes;
    private @Nullable Runnable onLeaving;

    /** Roughly the memory that a reply holds on to. */
    static long weigh(@Nullable Record body) {
        return switch (body) {
            case GetDataResponse data -> data.getData() == null ? 0 : data.getData().length;
            case GetChildrenResponse children -> weigh(children.getChildren());
            case GetChildren2Response children -> weigh(children.getChildren());
            case GetACLResponse acl -> 64L * acl.getAcl().size();
            case SyncResponse sync -> sync.getPath() == null ? 0 : sync.getPath().length();
            case WatcherEvent event -> event.getPath().length();
            case Answer answer -> answer.bytes;
            case null, default -> 0;
        };
    }

    Answer number(int value) {
        return add(out -> out.writeInt(value, ""), Integer.BYTES);
    }

    Answer index(long value) {
        return add(out -> out.writeLong(value, ""), Long.BYTES);
    }

    Answer flag(boolean value) {
        return add(out -> out.writeBool(value, ""), 1);
    }

    /** A few fields that are made only when the reply leaves. */
    Answer late(Supplier<Answer> rest) {
        Answer made = new Answer();
        onLeaving = () -> made.record(rest.get());
        return record(made);
    }

    /** Makes the late fields. From here on it may be serialized without the lock on the server's state. */
    void leave() {
        if (onLeaving != null) {
            onLeaving.run();
        }
    }

    Answer text(String value) {
        return add(out -> out.writeString(value, ""), value.length());
    }

    Answer record(Record value) {
        return add(out -> value.serialize(out, ""), weigh(value));
    }

    /** Begins the result of one operation of a multi. */
    Answer part(int type) {
        return record(new MultiHeader(type, false, 0));
    }

    Answer failedPart(int error) {
        return record(new MultiHeader(OpCode.error, false, error)).number(error);
    }

    Answer endOfParts() {
        return record(new MultiHeader(-1, true, -1));
    }

    @Override
    public void serialize(OutputArchive out, String tag) throws IOException {
        for (Field field : fields) {
            field.write(out);
        }
    }

    @Override
    public void deserialize(InputArchive in, String tag) {
        throw new UnsupportedOperationException();
    }

    private Answer add(Field field, long size) {
        fields.add(field);
        bytes += size + 32;
        return this;
    }

    private static long weigh(List<String> names) {
        long total = 0;
        for (String name : names) {
            total += name.length() + Integer.BYTES;
        }
        return total;
    }
}
