package orca.server.peer;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.io.IOException;
import orca.cad.Level;
import orca.cad.ToLeader;
import orca.cad.ToLearner;
import orca.server.storage.LogEntry;

/** The learner's end of an {@link OrcaLearnerLink}. */
final class OrcaLeaderLink extends LeaderLink {
    private long lastIndex;

    OrcaLeaderLink(PeerSocket socket, Events events) {
        super(socket, events);
    }

    @Override
    public void send(ToLeader message) {
        switch (message) {
            case ToLeader.Ack ack -> {
                end(begin(Packets.ACK, ack.persistedIndex())
                        .writeLong(ack.appliedIndex()).writeLong(ack.wantDurable()).writeLong(ack.wantReplicated()));
            }
            case ToLeader.HeartbeatReply reply -> {
                endWithTouches(begin(Packets.PING, 0)
                        .writeLong(reply.heartbeatSentAtNanos()).writeLong(reply.askedAtNanos()));
            }
            case ToLeader.BarrierRequest request -> end(begin(Packets.BARRIER, 0).writeLong(request.id()));
        }
    }

    @Override
    void receiveOwn(int type, long zxid, ByteBuf data) throws IOException {
        switch (type) {
            case Packets.PROPOSAL -> {
                long replicatedIndex = data.readLong();
                Level wanted = Packets.level(data.readByte());
                while (data.isReadable()) {
                    lastIndex = events.append(LogEntry.parse(ByteBufUtil.getBytes(data.readSlice(data.readInt()))));
                }
                events.receive(new ToLearner.Proposal(lastIndex, zxid, replicatedIndex, wanted));
            }
            case Packets.PING -> events.receive(new ToLearner.Heartbeat(data.readLong(), zxid, data.readBoolean()));
            case Packets.GRANT -> {
                ToLearner.Grant grant = new ToLearner.Grant(data.readLong(), data.readLong(), zxid);
                events.receive(
                        grant.lengthNanos() == 0 ? new ToLearner.Stamp(grant.askedAtNanos(), data.readLong()) : grant);
            }
            case Packets.BARRIER -> events.receive(new ToLearner.BarrierReply(data.readLong(), zxid));
            case Packets.FORCE_SYNC -> events.requireForceSync();
            default -> throw Packets.unexpected(type);
        }
    }
}
