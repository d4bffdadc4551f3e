package orca.load;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.Record;

/** ZooKeeper's framing, for the few places that speak its protocol without the client. */
public final class Frames {
    private Frames() {}

    /** The records, behind their total length. */
    public static byte[] of(Record... records) {
        var bytes = new ByteArrayOutputStream();
        var archive = BinaryOutputArchive.getArchive(bytes);
        try {
            archive.writeInt(0, "length");
            for (Record record : records) {
                record.serialize(archive, "");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return ByteBuffer.wrap(bytes.toByteArray()).putInt(0, bytes.size() - Integer.BYTES).array();
    }
}
