package orca.client;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.jute.Record;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.common.PathUtils;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.ExistsRequest;
import org.apache.zookeeper.proto.ExistsResponse;
import org.apache.zookeeper.proto.GetACLRequest;
import org.apache.zookeeper.proto.GetACLResponse;
import org.apache.zookeeper.proto.GetChildren2Request;
import org.apache.zookeeper.proto.GetChildren2Response;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.proto.SyncRequest;
import org.jspecify.annotations.Nullable;

/**
 * A read, for {@link OrcaClient#read}. It is immutable, and has the level {@link Consistency#ENSEMBLE} until
 * {@link #at} gives another. Each factory throws {@link IllegalArgumentException} for an invalid path.
 *
 * @param <T> what it returns
 */
public final class Read<T> {
    /** What a server answered. */
    record Found<T>(T value, @Nullable Stat stat) {}

    private final int type;
    final String path;
    final Consistency level;
    /** Null for a request without a body. */
    private final @Nullable Function<String, Record> request;
    private final Packet.Decoder<Found<T>> decoder;
    /** The value for a node that does not exist; null if that is an error. */
    final @Nullable T ifAbsent;

    private Read(int type, String path, Consistency level, @Nullable Function<String, Record> request,
            Packet.Decoder<Found<T>> decoder, @Nullable T ifAbsent) {
        this.type = type;
        this.path = path;
        this.level = level;
        this.request = request;
        this.decoder = decoder;
        this.ifAbsent = ifAbsent;
    }

    /** A node's data, which is empty if it has none. */
    public static Read<byte[]> data(String path) {
        return of(OpCode.getData, path, full -> new GetDataRequest(full, false), in -> {
            GetDataResponse response = Packet.fill(new GetDataResponse(), in);
            return new Found<>(response.getData() == null ? new byte[0] : response.getData(), response.getStat());
        }, null);
    }

    /** The names of a node's children, in no order. */
    public static Read<List<String>> children(String path) {
        return of(OpCode.getChildren2, path, full -> new GetChildren2Request(full, false), in -> {
            GetChildren2Response response = Packet.fill(new GetChildren2Response(), in);
            return new Found<>(response.getChildren(), response.getStat());
        }, null);
    }

    /** Whether a node exists. */
    public static Read<Boolean> exists(String path) {
        return of(OpCode.exists, path, full -> new ExistsRequest(full, false),
                in -> new Found<>(true, Packet.fill(new ExistsResponse(), in).getStat()), false);
    }

    /** A node's access control list. */
    public static Read<List<ACL>> acl(String path) {
        return of(OpCode.getACL, path, GetACLRequest::new, in -> {
            GetACLResponse response = Packet.fill(new GetACLResponse(), in);
            return new Found<>(response.getAcl(), response.getStat());
        }, null);
    }

    /** Is answered once all that the leader had is durable. */
    static Read<Boolean> sync() {
        return of(OpCode.sync, "/", SyncRequest::new, in -> new Found<>(true, null), null);
    }

    /** Reads nothing, so it is answered as soon as the server meets the terms. */
    static Read<Boolean> nothing() {
        return new Read<>(OpCode.ping, "/", Consistency.EVENTUAL, null, in -> new Found<>(true, null), null);
    }

    Packet<Found<T>> packet(String fullPath, Packet.Terms terms) {
        return new Packet<>(type, terms, out -> {
            if (request != null) {
                request.apply(fullPath).serialize(out, "");
            }
        }, decoder);
    }

    /** The same read at another level. */
    public Read<T> at(Consistency consistency) {
        return new Read<>(type, path, Objects.requireNonNull(consistency), request, decoder, ifAbsent);
    }

    @Override
    public String toString() {
        return "the " + level + " read of " + path;
    }

    private static <T> Read<T> of(int type, String path, Function<String, Record> request,
            Packet.Decoder<Found<T>> decoder, @Nullable T ifAbsent) {
        PathUtils.validatePath(path);
        return new Read<>(type, path, Consistency.ENSEMBLE, request, decoder, ifAbsent);
    }
}
