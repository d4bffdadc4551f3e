package orca.server.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.jspecify.annotations.Nullable;

/** Reads jute's fields from a request. Each method throws {@link BufferUnderflowException} if it is malformed. */
public final class Fields {
    private Fields() {}

    public static byte @Nullable [] bytes(ByteBuffer in) {
        int length = count(in);
        if (length < 0) {
            return null;
        }
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }

    /** Some clients send an empty string as a null one. */
    public static String string(ByteBuffer in) {
        byte[] bytes = bytes(in);
        return bytes == null ? "" : new String(bytes, UTF_8);
    }

    /** Unlike {@link #string}, refuses a null one, which would otherwise name the root. */
    public static String path(ByteBuffer in) {
        if (in.remaining() >= Integer.BYTES && in.getInt(in.position()) < 0) {
            throw new BufferUnderflowException();
        }
        return string(in);
    }

    /** A null vector reads as an empty one. */
    public static <T> List<T> list(ByteBuffer in, Function<ByteBuffer, T> element) {
        List<T> list = new ArrayList<>(1);
        for (int left = count(in); left > 0; left--) {
            list.add(element.apply(in));
        }
        return list;
    }

    public static List<ACL> acl(ByteBuffer in) {
        return list(in, each -> new ACL(each.getInt(), new Id(string(each), string(each))));
    }

    /** Reads the operations of a multi, each by its type. */
    public static <T> List<T> operations(ByteBuffer in, IntFunction<T> operation) {
        List<T> operations = new ArrayList<>();
        while (true) {
            int type = in.getInt();
            boolean done = in.get() != 0;
            in.getInt();
            if (done) {
                return operations;
            }
            operations.add(operation.apply(type));
        }
    }

    private static int count(ByteBuffer in) {
        int count = in.getInt();
        if (count < -1 || count > in.remaining()) {
            throw new BufferUnderflowException();
        }
        return count;
    }
}
