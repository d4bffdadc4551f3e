package org.apache.zookeeper.server.quorum;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.channels.ServerSocketChannel;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import orca.cad.Zxids;
import orca.server.role.Leadership;
import org.apache.zookeeper.common.IOUtils;
import org.apache.zookeeper.common.Time;
import org.apache.zookeeper.server.ServerAdapter;
import org.jspecify.annotations.NullMarked;

/** Keeps upstream's discovery of an epoch, and hands the rest of leading to {@link Leadership}. */
@NullMarked
final class OrcaLeader extends Leader {
    private static final long VOTE_CHECK_MILLIS = 50;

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
            if (sid == self.getId()) {
                awaitCallers();
            } else {
                epochLock.notifyAll();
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

    /**
     * Waits for a quorum to call. Voters can move to a better candidate just as this one counts itself elected, and
     * upstream would then stay out of their ensemble for {@code initLimit}.
     */
    private void awaitCallers() throws InterruptedException, IOException {
        if (!(self.getElectionAlg() instanceof FastLeaderElection election)) {
            return;
        }
        long endMillis = Time.currentElapsedTime() + peer.initMillis();
        while (!isQuorumWithCallers(Stream.empty())) {
            if (!isQuorumWithCallers(election.lastChoices.entrySet().stream()
                    .filter(choice -> choice.getValue() == self.getId()).map(Map.Entry::getKey))) {
                throw new IOException("Those who elected this server have chosen another");
            }
            if (Time.currentElapsedTime() > endMillis) {
                throw new IOException("No quorum called within initLimit");
            }
            epochLock.wait(VOTE_CHECK_MILLIS);
        }
    }

    private boolean isQuorumWithCallers(Stream<Long> others) {
        Set<Long> servers = new HashSet<>(connectingFollowers);
        servers.add(self.getId());
        others.forEach(servers::add);
        return self.getQuorumVerifier().containsQuorum(servers);
    }
}
