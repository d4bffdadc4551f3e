package org.apache.zookeeper.server.quorum;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Function;
import orca.server.peer.Packets;
import orca.server.peer.PeerSocket;
import orca.server.role.Following;
import org.apache.zookeeper.server.ServerAdapter;
import org.apache.zookeeper.server.ZooKeeperServerBean;
import org.jspecify.annotations.NullMarked;

/** Keeps upstream's discovery of an epoch, and hands the rest of following to {@link Following}. */
@NullMarked
final class LearnerDiscovery extends Learner implements Following.Discovery {
    private final PeerAdapter peer;
    private final Learner role;
    private boolean claimNoHistory;

    LearnerDiscovery(PeerAdapter peer, Learner role) {
        this.peer = peer;
        this.role = role;
        self = peer.upstream();
    }

    void follow(Function<ServerAdapter, ZooKeeperServerBean> bean) throws InterruptedException {
        ServerAdapter server = peer.takeRole(role.zk, bean);
        try {
            new Following(peer, this, server).follow(findLeader());
        } finally {
            server.shutdown();
        }
    }

    @Override
    public long register(PeerSocket socket, boolean wantSnapshot) throws IOException {
        claimNoHistory = wantSnapshot;
        role.sock = socket.socket();
        leaderIs = socket.reader();
        leaderOs = socket.writer();
        bufferedOutput = socket.out();
        return registerWithLeader(role instanceof Observer ? Leader.OBSERVERINFO : Leader.FOLLOWERINFO);
    }

    @Override
    void writePacket(QuorumPacket packet, boolean flush) throws IOException {
        if (packet.getType() != Leader.ACKEPOCH) {
            packet.setData(Packets.withSettings(packet.getData(), peer.node().settings()));
        } else if (claimNoHistory && ByteBuffer.wrap(packet.getData()).getInt() == -1) {
            // Only for an epoch accepted before. A first acceptance counts towards a quorum, and must be truthful.
            packet.setZxid(-1);
        }
        super.writePacket(packet, flush);
    }
}
