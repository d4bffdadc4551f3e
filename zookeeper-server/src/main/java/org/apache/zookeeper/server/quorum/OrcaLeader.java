package org.apache.zookeeper.server.quorum;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.channels.ServerSocketChannel;
import orca.cad.Zxids;
import orca.server.role.Leadership;
import org.apache.zookeeper.common.IOUtils;
import org.apache.zookeeper.server.ServerAdapter;
import org.jspecify.annotations.NullMarked;

/** Keeps upstream's discovery of an epoch, and hands the rest of leading to {@link Leadership}. */
@NullMarked
final class OrcaLeader extends Leader {
    private final PeerAdapter peer;
    /** What upstream locks, and waits on, while it picks the epoch. */
    private final Object epochLock = connectingFollowers;
    private boolean over;

    OrcaLeader(PeerAdapter peer, LeaderZooKeeperServer stock) throws IOException {
        super(peer.upstream(), stock);
        this.peer = peer;
    }

    /** Its sockets have channels, so they can move to the event loop. */
    @Override
    ServerSocket newServerSocket() throws IOException {
        return ServerSocketChannel.open().socket();
    }

    @Override
    void lead() throws IOException, InterruptedException {
        ServerAdapter server = peer.takeRole(zk, adapter -> new LeaderBean(this, adapter));
        proposalStats = server.proposalStats();
        try {
            leaderStateSummary = new StateSummary(self.getCurrentEpoch(), self.getLastLoggedZxid());
            new Leadership(peer, this, ss, server).lead(leaderStateSummary);
        } finally {
            server.shutdown();
            shutdown("its role has ended");
        }
    }

    @Override
    public long getEpochToPropose(long sid, long lastAcceptedEpoch) throws InterruptedException, IOException {
        synchronized (epochLock) {
            // A learner that calls late must not change the accepted epoch under the next role.
            if (over) {
                throw new IOException("This server no longer leads");
            }
            long proposed = super.getEpochToPropose(sid, lastAcceptedEpoch);
            newLeaderProposal.packet = new QuorumPacket(NEWLEADER, Zxids.of(proposed, 0), null, null);
            return proposed;
        }
    }

    @Override
    void shutdown(String reason) {
        synchronized (epochLock) {
            over = true;
        }
        IOUtils.closeStream(ss);
    }
}
