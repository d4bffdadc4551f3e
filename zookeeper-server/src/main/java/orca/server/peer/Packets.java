package orca.server.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.stream.Collectors;
import orca.cad.Level;
import orca.cad.Settings;
import org.apache.jute.BinaryInputArchive;
import org.jspecify.annotations.Nullable;

/**
 * The packets between a leader and its learners. Each is a type, a zxid, a buffer and a list of identities, as in
 * ZooKeeper 3.4, whose numbers they keep. Two ORCA servers give some of them more content once they are in sync.
 */
public final class Packets {
    public static final int REQUEST = 1;
    public static final int PROPOSAL = 2;
    public static final int ACK = 3;
    public static final int COMMIT = 4;
    public static final int PING = 5;
    public static final int REVALIDATE = 6;
    public static final int SYNC = 7;
    public static final int INFORM = 8;
    public static final int NEWLEADER = 10;
    public static final int FOLLOWERINFO = 11;
    public static final int UPTODATE = 12;
    public static final int DIFF = 13;
    public static final int TRUNC = 14;
    public static final int SNAP = 15;
    public static final int OBSERVERINFO = 16;
    public static final int LEADERINFO = 17;
    public static final int ACKEPOCH = 18;
    /** From here on, between ORCA servers only. */
    public static final int GRANT = 100;
    public static final int BARRIER = 101;
    public static final int FORCE_SYNC = 102;

    public static final int PROTOCOL_VERSION = 0x10000;
    /** What follows a snapshot on the wire. */
    public static final String SNAPSHOT_SIGNATURE = "BenWasHere";
    /** The largest transaction that stock ZooKeeper can read back. */
    public static final int MAX_TXN_BYTES = BinaryInputArchive.maxBuffer + 1024;

    /** "ORC1": marks settings, and names the first version of ORCA's packets. */
    private static final int MAGIC = 0x4f524331;

    private Packets() {}

    /** Appends settings to a packet's data, where stock ZooKeeper does not look. */
    public static byte[] withSettings(byte[] data, Settings settings) {
        byte[] text = settings.toMap().entrySet().stream().map(entry -> entry.getKey() + "=" + entry.getValue())
                .collect(Collectors.joining("\n")).getBytes(UTF_8);
        return ByteBuffer.allocate(data.length + Integer.BYTES + text.length).put(data).putInt(MAGIC).put(text).array();
    }

    /** The settings in the rest of a packet's data, or null if its sender is stock ZooKeeper. */
    public static @Nullable Settings readSettings(ByteBuffer rest) {
        if (rest.remaining() < Integer.BYTES || rest.getInt() != MAGIC) {
            return null;
        }
        return Settings.parse(UTF_8.decode(rest).toString().lines().map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])));
    }

    static int code(Level level) {
        return switch (level) {
            case MEMORY -> 0;
            case REPLICATED -> 1;
            case DURABLE -> -1;
        };
    }

    /** Stock ZooKeeper sends -1 where a level goes. */
    static Level level(long code) {
        return code == 0 ? Level.MEMORY : code == 1 ? Level.REPLICATED : Level.DURABLE;
    }

    static IOException unexpected(int type) {
        return new IOException("Unexpected packet of type " + type);
    }
}
