package orca.ycsb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import site.ycsb.ByteArrayByteIterator;
import site.ycsb.ByteIterator;
import site.ycsb.Status;

/**
 * A record as the data of one znode: each field's name and then its value, both behind a four-byte length.
 * The client often shares its cores with the servers it measures, so decoding copies no value.
 */
final class RecordCodec {
    private RecordCodec() {}

    /** Consumes the values. */
    static byte[] encode(Map<String, ByteIterator> fields) {
        byte[][] parts = new byte[2 * fields.size()][];
        int count = 0;
        for (Map.Entry<String, ByteIterator> field : fields.entrySet()) {
            parts[count++] = field.getKey().getBytes(UTF_8);
            parts[count++] = field.getValue().toArray();
        }
        int size = 0;
        for (byte[] part : parts) {
            size += Integer.BYTES + part.length;
        }
        ByteBuffer data = ByteBuffer.allocate(size);
        for (byte[] part : parts) {
            data.putInt(part.length).put(part);
        }
        return data.array();
    }

    /**
     * Puts the wanted fields, or all if {@code wanted} is null, into {@code result}.
     *
     * @return {@code UNEXPECTED_STATE} if the data is not a record
     */
    static Status decode(byte @Nullable [] data, @Nullable Set<String> wanted, Map<String, ByteIterator> result) {
        if (data == null) {
            return Status.UNEXPECTED_STATE;
        }
        ByteBuffer unread = ByteBuffer.wrap(data);
        while (unread.hasRemaining()) {
            int nameLength = skipPart(unread);
            int nameEnd = unread.position();
            int valueLength = skipPart(unread);
            if (nameLength < 0 || valueLength < 0) {
                return Status.UNEXPECTED_STATE;
            }
            var name = new String(data, nameEnd - nameLength, nameLength, UTF_8);
            if (wanted == null || wanted.contains(name)) {
                result.put(name, new ByteArrayByteIterator(data, unread.position() - valueLength, valueLength));
            }
        }
        return Status.OK;
    }

    /** Steps over a name or value and returns its length, or -1 if the data does not hold one. */
    private static int skipPart(ByteBuffer unread) {
        int length = unread.remaining() < Integer.BYTES ? -1 : unread.getInt();
        if (length < 0 || length > unread.remaining()) {
            return -1;
        }
        unread.position(unread.position() + length);
        return length;
    }
}
