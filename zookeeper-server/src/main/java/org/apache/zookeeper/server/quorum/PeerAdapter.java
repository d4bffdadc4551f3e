package org.apache.zookeeper.server.quorum;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import orca.cad.Timing;
import orca.server.config.Address;
import orca.server.config.Configuration;
import orca.server.peer.PeerSocket;
import orca.server.role.Node;
import orca.server.role.ReadOnlyRole;
import orca.server.storage.DataDirs;
import org.apache.zookeeper.common.Time;
import org.apache.zookeeper.server.ObserverBean;
import org.apache.zookeeper.server.ServerAdapter;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.ZooKeeperServerBean;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.quorum.QuorumPeer.QuorumServer;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** Gives upstream's peer, which runs elections, ORCA's roles and store if it starts with ORCA's connection factory. */
@NullMarked
public final class PeerAdapter {
    private final QuorumPeer peer;
    private volatile @Nullable Node node;

    interface Change {
        void make() throws IOException;
    }

    PeerAdapter(QuorumPeer peer) {
        this.peer = peer;
    }

    public QuorumPeer upstream() {
        return peer;
    }

    public Node node() {
        return Objects.requireNonNull(node, "not open");
    }

    public Timing timing() {
        long tickNanos = TimeUnit.MILLISECONDS.toNanos(peer.tickTime);
        return new Timing(tickNanos / 2, tickNanos * peer.syncLimit);
    }

    public int initMillis() {
        return peer.tickTime * peer.initLimit;
    }

    public void authenticateLearner(PeerSocket learner) throws IOException {
        peer.authServer.authenticate(learner.socket(), new DataInputStream(learner.in()));
    }

    public void authenticateTo(QuorumServer server, PeerSocket socket) throws IOException {
        peer.authLearner.authenticate(socket.socket(), server.hostname);
    }

    /** From now on, tells those who look for a leader of this epoch. */
    public void established(long epoch) {
        peer.updateElectionVote(epoch);
    }

    /** Allows the log to run ahead of the epoch file, which a start would otherwise refuse. */
    public void beginHistoryUpdate() throws IOException {
        durably(() -> Files.write(directory().resolve(QuorumPeer.UPDATING_EPOCH_FILENAME), new byte[0]));
    }

    public void finishHistoryUpdate(long epoch) throws IOException {
        peer.setCurrentEpoch(epoch);
        durably(() -> Files.delete(directory().resolve(QuorumPeer.UPDATING_EPOCH_FILENAME)));
    }

    void open() {
        if (peer.getCnxnFactory() instanceof Node own) {
            try {
                peer.setZKDatabase(own.open(peer).database());
                node = own;
                awaitOwnName();
            } catch (IOException e) {
                throw new UncheckedIOException(e.getMessage(), e);
            }
        }
    }

    boolean isOpen() {
        return node != null;
    }

    /** Upstream has changed its memory by the time such a write fails, so the only safe way on is a restart. */
    void durably(Change change) throws IOException {
        try {
            change.make();
            if (isOpen()) {
                DataDirs.force(directory());
            }
        } catch (IOException e) {
            if (isOpen() && peer.isRunning()) {
                node().halt(e);
            }
            throw e;
        }
    }

    /** The election listener looks the name up again when it cannot bind, and this follows it. */
    InetSocketAddress quorumAddress() {
        return Objects.requireNonNull(peer.getView().get(peer.getId())).addr;
    }

    Election servingReadsDuring(Election election) {
        return !isOpen() || !Boolean.getBoolean(Configuration.READ_ONLY_PROPERTY) ? election : new Election() {
            @Override
            public Vote lookForLeader() throws InterruptedException {
                ReadOnlyRole meanwhile = new ReadOnlyRole(node(), peer.tickTime, PeerAdapter.this::makeReadOnlyServer);
                try {
                    return election.lookForLeader();
                } finally {
                    meanwhile.end();
                }
            }

            @Override
            public void shutdown() {
                election.shutdown();
            }
        };
    }

    Leader makeLeader(FileTxnSnapLog directories) throws IOException {
        return new OrcaLeader(this, new LeaderZooKeeperServer(directories, peer, null, peer.getZkDb()));
    }

    Follower makeFollower(FileTxnSnapLog directories) throws IOException {
        return new Follower(peer, new FollowerZooKeeperServer(directories, peer, null, peer.getZkDb())) {
            @Override
            void followLeader() throws InterruptedException {
                new LearnerDiscovery(PeerAdapter.this, this).follow(server -> new FollowerBean(this, server));
            }

            @Override
            protected long getLastQueued() {
                return node().store().lastZxid();
            }

            @Override
            public void shutdown() {}
        };
    }

    Observer makeObserver(FileTxnSnapLog directories) throws IOException {
        return new Observer(peer, new ObserverZooKeeperServer(directories, peer, null, peer.getZkDb())) {
            @Override
            void observeLeader() throws InterruptedException {
                new LearnerDiscovery(PeerAdapter.this, this).follow(server -> new ObserverBean(this, server));
            }

            @Override
            public void shutdown() {}
        };
    }

    /** Notes the end of an election, and makes the server for the role that it gave. */
    ServerAdapter takeRole(ZooKeeperServer stock, Function<ServerAdapter, ZooKeeperServerBean> bean) {
        peer.setElectionTimeTaken(Time.currentElapsedTime() - peer.start_fle);
        peer.start_fle = 0;
        return standIn(stock, bean);
    }

    private ServerAdapter makeReadOnlyServer() {
        return standIn(new ReadOnlyZooKeeperServer(peer.getTxnFactory(), peer, null, peer.getZkDb()),
                ReadOnlyBean::new);
    }

    private ServerAdapter standIn(ZooKeeperServer stock, Function<ServerAdapter, ZooKeeperServerBean> bean) {
        ServerAdapter server = new ServerAdapter(stock, peer.getZkDb(), node());
        server.register(bean.apply(server), peer.jmxLocalPeerBean);
        return server;
    }

    /** A server that could not listen would still win elections, and then fail to lead. */
    private void awaitOwnName() throws IOException {
        QuorumServer self = peer.getView().get(peer.getId());
        while (self != null && self.addr.isUnresolved() && !peer.getQuorumListenOnAllIPs()) {
            new Address(self.hostname, self.port).awaitResolved();
            self.recreateSocketAddresses();
        }
    }

    private Path directory() {
        return DataDirs.of(peer.getTxnFactory()).snapshots();
    }
}
