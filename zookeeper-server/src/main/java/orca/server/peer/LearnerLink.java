package orca.server.peer;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.LongConsumer;
import orca.cad.Level;
import orca.cad.Settings;
import orca.cad.ToLeader;
import orca.cad.ToLearner;
import orca.server.storage.LogEntry;
import orca.server.wire.Loop;
import orca.server.wire.Write;
import org.apache.zookeeper.data.Id;
import org.jspecify.annotations.Nullable;

/** The leader's link to one learner. It collects new entries from the start of synchronization on. */
public abstract sealed class LearnerLink extends PeerLink permits OrcaLearnerLink, StockLearnerLink {
    /** A learner with more than this waiting for it is dropped, and catches up later from the log. */
    private static final long MAX_BACKLOG_BYTES = Math.max(32L << 20, Runtime.getRuntime().maxMemory() / 16);

    /** What a learner asks of the leader. */
    public interface Events {
        void receive(LearnerLink link, ToLeader message);

        void submit(LearnerLink link, Write write, Level level);

        void resume(LearnerLink link, long sessionId, int timeoutMillis, long presentedZxid);

        void touch(long sessionId, int timeoutMillis);

        /** Passes on the last zxid once this learner's earlier requests are ordered. */
        void sync(LearnerLink link, LongConsumer lastZxid);

        void broken(LearnerLink link, Throwable cause);
    }

    private final long id;
    private final Queue<LogEntry> entries = new ArrayDeque<>();
    private long entryBytes;
    private @Nullable Events events;

    LearnerLink(long id, PeerSocket socket) {
        super(socket);
        this.id = id;
    }

    /**
     * Makes the link for a learner.
     *
     * @param settings what it is configured with; null for stock ZooKeeper
     */
    public static LearnerLink to(long id, boolean observer, @Nullable Settings settings, PeerSocket socket) {
        return settings == null ? new StockLearnerLink(id, observer, socket) : new OrcaLearnerLink(id, socket);
    }

    public abstract void send(ToLearner message);

    /** Tells the learner to fsync from now on. */
    public abstract void requireForceSync();

    /** Ends synchronization on the wire. */
    abstract void greet(Settings epoch, long syncedIndex);

    /** Handles the packets on which the two dialects differ. */
    abstract void receiveOwn(int type, long zxid, ByteBuf data) throws IOException;

    /** How many of its clients' syncs wait for a commit. An ORCA learner waits for those by itself. */
    public int pendingSyncs() {
        return 0;
    }

    public final long id() {
        return id;
    }

    public final boolean isStock() {
        return this instanceof StockLearnerLink;
    }

    public final boolean isLive() {
        return events != null;
    }

    /** Keeps an entry until a proposal takes it. */
    public final void offer(LogEntry entry) {
        entries.add(entry);
        entryBytes += entry.bytes().length;
    }

    public final boolean isTooFarBehind() {
        return entryBytes + unsentBytes() > MAX_BACKLOG_BYTES;
    }

    /** Goes live on the event loop, once the learner has acknowledged history through the index. */
    public final void start(Loop loop, Settings epoch, long syncedIndex, Events leader) {
        open(epoch, syncedIndex, leader);
        socket.handOver(loop, this);
    }

    final void open(Settings epoch, long syncedIndex, Events leader) {
        events = leader;
        while (hasEntry(syncedIndex)) {
            takeEntry();
        }
        greet(epoch, syncedIndex);
    }

    public final void answerResume(long sessionId, boolean valid) {
        if (!isClosed()) {
            end(begin(Packets.REVALIDATE, -1).writeLong(sessionId).writeBoolean(valid));
        }
    }

    final Events events() {
        return Objects.requireNonNull(events);
    }

    final boolean hasEntry(long throughZxid) {
        return !entries.isEmpty() && entries.element().zxid() <= throughZxid;
    }

    /** The bytes of as many of the next entries as fit in one PROPOSAL, each with its length. */
    final int nextBatchBytes(long throughZxid) {
        int total = 0;
        for (LogEntry entry : entries) {
            int more = total + Integer.BYTES + entry.bytes().length;
            if (entry.zxid() > throughZxid || (total > 0 && more > BATCH_BYTES)) {
                break;
            }
            total = more;
        }
        return total;
    }

    final LogEntry takeEntry() {
        LogEntry entry = entries.remove();
        entryBytes -= entry.bytes().length;
        return entry;
    }

    final void readTouches(ByteBuf data) {
        while (data.isReadable()) {
            events().touch(data.readLong(), data.readInt());
        }
    }

    /** In a REQUEST an ORCA learner sends the level in place of the zxid, and in a REVALIDATE the client's zxid. */
    @Override
    final void receive(int type, long zxid, ByteBuf data, List<Id> identities) throws IOException {
        if (type == Packets.REVALIDATE) {
            events().resume(this, data.readLong(), data.readInt(), zxid);
        } else if (type == Packets.REQUEST && Write.isWrite(data.getInt(Long.BYTES + Integer.BYTES))) {
            events().submit(this, Write.read(data.readLong(), data.readInt(), data.readInt(), data.nioBuffer(),
                    identities), Packets.level(zxid));
        } else {
            receiveOwn(type, zxid, data);
        }
    }

    @Override
    final void broken(Throwable cause) {
        events().broken(this, cause);
    }
}
