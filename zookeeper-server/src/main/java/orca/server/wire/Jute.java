package orca.server.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.TreeMap;
import org.apache.jute.OutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.server.ByteBufferInputStream;
import org.jspecify.annotations.Nullable;

/** Writes ZooKeeper's records straight into a Netty buffer, in jute's binary format. */
@SuppressWarnings("rawtypes") // OutputArchive declares raw types.
public final class Jute implements OutputArchive {
    private final ByteBuf out;

    private Jute(ByteBuf out) {
        this.out = out;
    }

    public static void write(Record record, ByteBuf out) {
        try {
            record.serialize(new Jute(out), "");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static void writeString(@Nullable String text, ByteBuf out) {
        int start = out.writerIndex();
        out.writeInt(-1);
        if (text != null) {
            out.setInt(start, ByteBufUtil.writeUtf8(out, text));
        }
    }

    /** Fills a record from the buffer, whose position stays where it is. */
    public static <R extends Record> R read(R record, ByteBuffer in) throws IOException {
        ByteBufferInputStream.byteBuffer2Record(in.duplicate(), record);
        return record;
    }

    @Override
    public void writeByte(byte value, String tag) {
        out.writeByte(value);
    }

    @Override
    public void writeBool(boolean value, String tag) {
        out.writeBoolean(value);
    }

    @Override
    public void writeInt(int value, String tag) {
        out.writeInt(value);
    }

    @Override
    public void writeLong(long value, String tag) {
        out.writeLong(value);
    }

    @Override
    public void writeFloat(float value, String tag) {
        out.writeFloat(value);
    }

    @Override
    public void writeDouble(double value, String tag) {
        out.writeDouble(value);
    }

    @Override
    public void writeString(@Nullable String text, String tag) {
        writeString(text, out);
    }

    @Override
    public void writeBuffer(byte @Nullable [] bytes, String tag) {
        if (bytes == null) {
            out.writeInt(-1);
        } else {
            out.writeInt(bytes.length).writeBytes(bytes);
        }
    }

    @Override
    public void writeRecord(Record record, String tag) throws IOException {
        record.serialize(this, tag);
    }

    @Override
    public void startRecord(Record record, String tag) {}

    @Override
    public void endRecord(Record record, String tag) {}

    @Override
    public void startVector(@Nullable List vector, String tag) {
        out.writeInt(vector == null ? -1 : vector.size());
    }

    @Override
    public void endVector(@Nullable List vector, String tag) {}

    @Override
    @SuppressWarnings("NonApiType")
    public void startMap(TreeMap map, String tag) {
        out.writeInt(map.size());
    }

    @Override
    @SuppressWarnings("NonApiType")
    public void endMap(TreeMap map, String tag) {}
}
