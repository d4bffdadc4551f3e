package orca.server.peer;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import orca.cad.Settings;
import orca.cad.ToLeader;
import orca.cad.ToLearner;
import orca.server.storage.LogEntry;

/** A link to a stock 3.4 learner in a classic epoch, which needs a packet for every proposal and every commit. */
final class StockLearnerLink extends LearnerLink {
    private final boolean observer;
    /** For each sync it has asked for, the zxid after whose commit the answer belongs. */
    private final Queue<Long> syncs = new ArrayDeque<>();
    private long syncedIndex;
    private long sentIndex;
    private long committedIndex;
    private boolean upToDate;

    StockLearnerLink(long id, boolean observer, PeerSocket socket) {
        super(id, socket);
        this.observer = observer;
    }

    @Override
    void greet(Settings epoch, long synced) {
        syncedIndex = synced;
        sentIndex = synced;
        committedIndex = synced;
    }

    @Override
    public int pendingSyncs() {
        return syncs.size();
    }

    /** It follows its own configuration. */
    @Override
    public void requireForceSync() {}

    @Override
    public void send(ToLearner message) {
        if (message instanceof ToLearner.Proposal proposal) {
            while (!observer && hasEntry(proposal.lastIndex())) {
                LogEntry entry = takeEntry();
                end(begin(Packets.PROPOSAL, entry.zxid()).writeBytes(entry.bytes()));
            }
            sentIndex = proposal.lastIndex();
            commit(proposal.durableIndex());
        } else if (message instanceof ToLearner.Heartbeat heartbeat) {
            commit(heartbeat.durableIndex());
            // Stock only echoes a PING's zxid, so the time can travel there.
            end(begin(Packets.PING, heartbeat.sentAtNanos()));
        }
    }

    @Override
    void receiveOwn(int type, long zxid, ByteBuf data) throws IOException {
        switch (type) {
            case Packets.ACK -> events().receive(this, new ToLeader.Ack(Math.max(zxid, syncedIndex), 0, 0, 0));
            case Packets.PING -> {
                readTouches(data);
                events().receive(this, new ToLeader.HeartbeatReply(zxid, 0));
            }
            // Of the requests that are not writes, stock forwards only sync.
            case Packets.REQUEST -> events().sync(this, last -> {
                syncs.add(last);
                answerSyncs();
            });
            default -> throw Packets.unexpected(type);
        }
    }

    private void commit(long durableIndex) {
        // It has no gate, so it may serve only once all that it has applied is committed.
        if (!upToDate && durableIndex >= syncedIndex) {
            upToDate = true;
            end(begin(Packets.UPTODATE, -1));
        }
        while (committedIndex < Math.min(durableIndex, sentIndex)) {
            committedIndex++;
            end(observer ? begin(Packets.INFORM, committedIndex).writeBytes(takeEntry().bytes())
                    : begin(Packets.COMMIT, committedIndex));
            answerSyncs();
        }
    }

    private void answerSyncs() {
        while (!syncs.isEmpty() && syncs.element() <= committedIndex) {
            syncs.remove();
            end(begin(Packets.SYNC, 0));
        }
    }
}
