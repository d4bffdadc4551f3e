package orca.server.peer;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import orca.cad.Level;
import orca.cad.ToLeader;
import orca.cad.ToLearner;
import orca.server.storage.LogEntry;
import orca.server.wire.Loop;
import orca.server.wire.Write;
import org.apache.zookeeper.data.Id;

/** A learner's link to its leader. */
public abstract sealed class LeaderLink extends PeerLink permits OrcaLeaderLink, StockLeaderLink {

    /** What the leader asks of a learner. */
    public interface Events {
        /** Adds an entry to the log, and returns the log's last zxid. */
        long append(LogEntry entry);

        void receive(ToLearner message);

        void requireForceSync();

        /** Hands over the id and timeout of each session that has shown life since the last call. */
        void drainTouches(BiConsumer<Long, Integer> sink);

        void broken(Throwable cause);
    }

    final Events events;
    /** The leader answers reconnects in order. */
    private final Queue<Consumer<Boolean>> resuming = new ArrayDeque<>();

    LeaderLink(PeerSocket socket, Events events) {
        super(socket);
        this.events = events;
    }

    /**
     * Makes the link to a leader.
     *
     * @param syncedIndex what needs no acknowledgement any more
     */
    public static LeaderLink to(boolean stock, boolean observer, long syncedIndex, PeerSocket socket, Events events) {
        return stock ? new StockLeaderLink(socket, events, observer, syncedIndex) : new OrcaLeaderLink(socket, events);
    }

    public abstract void send(ToLeader message);

    /** Handles the packets on which the two dialects differ. */
    abstract void receiveOwn(int type, long zxid, ByteBuf data) throws IOException;

    /** Goes live on the event loop. */
    public final void start(Loop loop) {
        socket.handOver(loop, this);
    }

    /** Stock ignores the zxid of a REQUEST and of a REVALIDATE, so both dialects are sent the same. */
    public final void submit(Write write, Level level) {
        ByteBuf data = begin(Packets.REQUEST, Packets.code(level));
        write.writeBody(data.writeLong(write.sessionId()).writeInt(write.xid()).writeInt(write.type()));
        end(data, write.identities());
    }

    public final void resume(long sessionId, int timeoutMillis, long presentedZxid, Consumer<Boolean> verdict) {
        resuming.add(verdict);
        end(begin(Packets.REVALIDATE, presentedZxid).writeLong(sessionId).writeInt(timeoutMillis));
    }

    final void endWithTouches(ByteBuf ping) {
        events.drainTouches((sessionId, timeoutMillis) -> ping.writeLong(sessionId).writeInt(timeoutMillis));
        end(ping);
    }

    @Override
    final void receive(int type, long zxid, ByteBuf data, List<Id> identities) throws IOException {
        if (type == Packets.REVALIDATE) {
            resuming.remove().accept(data.getBoolean(Long.BYTES));
        } else {
            receiveOwn(type, zxid, data);
        }
    }

    @Override
    final void broken(Throwable cause) {
        events.broken(cause);
    }
}
