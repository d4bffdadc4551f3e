package orca.server.peer;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import orca.cad.Level;
import orca.cad.ToLeader;
import orca.cad.ToLearner;
import orca.server.storage.LogEntry;
import orca.server.wire.Jute;
import org.apache.zookeeper.ZooDefs.OpCode;

/** A link to a stock 3.4 leader, which wants an ACK for every proposal and knows barriers only as {@code sync}. */
final class StockLeaderLink extends LeaderLink {
    private final boolean observer;
    private final Queue<Long> barriers = new ArrayDeque<>();
    private long committedIndex;
    private long acknowledgedIndex;

    StockLeaderLink(PeerSocket socket, Events events, boolean observer, long syncedIndex) {
        super(socket, events);
        this.observer = observer;
        committedIndex = syncedIndex;
        acknowledgedIndex = syncedIndex;
    }

    @Override
    public void send(ToLeader message) {
        switch (message) {
            case ToLeader.Ack ack -> {
                while (!observer && acknowledgedIndex < ack.persistedIndex()) {
                    end(begin(Packets.ACK, ++acknowledgedIndex));
                }
            }
            case ToLeader.HeartbeatReply _ -> endWithTouches(begin(Packets.PING, 0));
            case ToLeader.BarrierRequest request -> {
                barriers.add(request.id());
                ByteBuf sync = begin(Packets.REQUEST, -1).writeLong(0).writeInt(0).writeInt(OpCode.sync);
                Jute.writeString("/", sync);
                end(sync);
            }
        }
    }

    @Override
    void receiveOwn(int type, long zxid, ByteBuf data) throws IOException {
        switch (type) {
            case Packets.PROPOSAL, Packets.INFORM -> {
                long lastIndex = events.append(LogEntry.parse(ByteBufUtil.getBytes(data)));
                committedIndex = type == Packets.INFORM ? lastIndex : committedIndex;
                events.receive(new ToLearner.Proposal(lastIndex, committedIndex, 0, Level.DURABLE));
            }
            case Packets.COMMIT -> {
                committedIndex = Math.max(committedIndex, zxid);
                events.receive(new ToLearner.Proposal(0, committedIndex, 0, Level.MEMORY));
            }
            case Packets.PING -> events.receive(new ToLearner.Heartbeat(0, committedIndex, true));
            case Packets.SYNC -> events.receive(new ToLearner.BarrierReply(barriers.remove(), committedIndex));
            default -> throw Packets.unexpected(type);
        }
    }
}
