package orca.server.peer;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import orca.cad.Level;
import orca.cad.Settings;
import orca.cad.ToLeader;
import orca.cad.ToLearner;

/** A link to an ORCA learner: many entries to a PROPOSAL, cumulative ACKs, and the durable-index for a COMMIT. */
final class OrcaLearnerLink extends LearnerLink {

    OrcaLearnerLink(long id, PeerSocket socket) {
        super(id, socket);
    }

    @Override
    void greet(Settings epoch, long syncedIndex) {
        end(begin(Packets.UPTODATE, -1).writeBytes(Packets.withSettings(new byte[0], epoch)));
    }

    @Override
    public void requireForceSync() {
        end(begin(Packets.FORCE_SYNC, 0));
    }

    @Override
    public void send(ToLearner message) {
        switch (message) {
            case ToLearner.Proposal proposal -> propose(proposal);
            case ToLearner.Heartbeat heartbeat -> {
                end(begin(Packets.PING, heartbeat.durableIndex())
                        .writeLong(heartbeat.sentAtNanos()).writeBoolean(heartbeat.inContact()));
            }
            case ToLearner.Grant grant -> {
                end(begin(Packets.GRANT, grant.durableIndex())
                        .writeLong(grant.askedAtNanos()).writeLong(grant.lengthNanos()));
            }
            case ToLearner.Stamp stamp -> {
                // A server that knows no stamps takes this for a lease of no length.
                end(begin(Packets.GRANT, 0)
                        .writeLong(stamp.askedAtNanos()).writeLong(0).writeLong(stamp.acknowledgedIndex()));
            }
            case ToLearner.BarrierReply reply -> end(begin(Packets.BARRIER, reply.lastIndex()).writeLong(reply.id()));
        }
    }

    @Override
    void receiveOwn(int type, long zxid, ByteBuf data) throws IOException {
        ToLeader message = switch (type) {
            case Packets.ACK -> new ToLeader.Ack(zxid, data.readLong(), data.readLong(), data.readLong());
            case Packets.BARRIER -> new ToLeader.BarrierRequest(data.readLong());
            case Packets.PING -> {
                ToLeader reply = new ToLeader.HeartbeatReply(data.readLong(), data.readLong());
                readTouches(data);
                yield reply;
            }
            default -> throw Packets.unexpected(type);
        };
        events().receive(this, message);
    }

    /** If it takes several packets, only the last asks for anything. */
    private void propose(ToLearner.Proposal proposal) {
        boolean more = true;
        while (more) {
            int batchBytes = nextBatchBytes(proposal.lastIndex());
            ByteBuf data = begin(Packets.PROPOSAL, proposal.durableIndex(), batchBytes)
                    .writeLong(proposal.replicatedIndex());
            int wantedAt = data.writerIndex();
            data.writeByte(Packets.code(Level.MEMORY));
            while (data.writerIndex() - wantedAt <= batchBytes) {
                byte[] txn = takeEntry().bytes();
                data.writeInt(txn.length).writeBytes(txn);
            }
            more = hasEntry(proposal.lastIndex());
            if (!more) {
                data.setByte(wantedAt, Packets.code(proposal.wanted()));
            }
            end(data);
        }
    }
}
