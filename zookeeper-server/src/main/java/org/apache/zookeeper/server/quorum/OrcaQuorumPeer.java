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
import javax.security.sasl.SaslException;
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
import org.jspecify.annotations.NullMarked;

/** Upstream's peer, which runs elections, with ORCA's roles and store. */
@NullMarked
public final class OrcaQuorumPeer extends QuorumPeer {

    OrcaQuorumPeer() throws SaslException {}

    public Node node() {
        return (Node) getCnxnFactory();
    }

    public Timing timing() {
        long tickNanos = TimeUnit.MILLISECONDS.toNanos(tickTime);
        return new Timing(tickNanos / 2, tickNanos * syncLimit);
    }

    public int initMillis() {
        return tickTime * initLimit;
    }

    public void authenticateLearner(PeerSocket learner) throws IOException {
        authServer.authenticate(learner.socket(), new DataInputStream(learner.in()));
    }

    public void authenticateTo(QuorumServer server, PeerSocket socket) throws IOException {
        authLearner.authenticate(socket.socket(), server.hostname);
    }

    /** From now on, tells those who look for a leader of this epoch. */
    public void established(long epoch) {
        updateElectionVote(epoch);
    }

    /** Allows the log to run ahead of the epoch file, which a start would otherwise refuse. */
    public void beginHistoryUpdate() {
        durably(() -> Files.write(directory().resolve(UPDATING_EPOCH_FILENAME), new byte[0]));
    }

    public void finishHistoryUpdate(long epoch) {
        setCurrentEpoch(epoch);
        durably(() -> Files.delete(directory().resolve(UPDATING_EPOCH_FILENAME)));
    }

    @Override
    public synchronized void start() {
        try {
            setZKDatabase(node().open(getTxnFactory()).database());
            awaitOwnName();
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
        super.start();
    }

    @Override
    public void setCurrentEpoch(long epoch) {
        durably(() -> super.setCurrentEpoch(epoch));
    }

    @Override
    public void setAcceptedEpoch(long epoch) {
        durably(() -> super.setAcceptedEpoch(epoch));
    }

    /** The election listener looks the name up again when it cannot bind, and this follows it. */
    @Override
    public InetSocketAddress getQuorumAddress() {
        return Objects.requireNonNull(getView().get(getId())).addr;
    }

    @Override
    boolean startsStockReadOnlyServer() {
        return false;
    }

    @Override
    protected Election makeLEStrategy() {
        Election election = super.makeLEStrategy();
        return !Boolean.getBoolean(Configuration.READ_ONLY_PROPERTY) ? election : new Election() {
            @Override
            public Vote lookForLeader() throws InterruptedException {
                ReadOnlyRole meanwhile = new ReadOnlyRole(node(), tickTime, OrcaQuorumPeer.this::makeReadOnlyServer);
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

    @Override
    protected Leader makeLeader(FileTxnSnapLog directories) throws IOException {
        return new OrcaLeader(this, new LeaderZooKeeperServer(directories, this, null, getZkDb()));
    }

    @Override
    protected Follower makeFollower(FileTxnSnapLog directories) throws IOException {
        return new Follower(this, new FollowerZooKeeperServer(directories, this, null, getZkDb())) {
            @Override
            void followLeader() throws InterruptedException {
                new LearnerDiscovery(OrcaQuorumPeer.this, this).follow(server -> new FollowerBean(this, server));
            }

            @Override
            protected long getLastQueued() {
                return node().store().lastZxid();
            }

            @Override
            public void shutdown() {}
        };
    }

    @Override
    protected Observer makeObserver(FileTxnSnapLog directories) throws IOException {
        return new Observer(this, new ObserverZooKeeperServer(directories, this, null, getZkDb())) {
            @Override
            void observeLeader() throws InterruptedException {
                new LearnerDiscovery(OrcaQuorumPeer.this, this).follow(server -> new ObserverBean(this, server));
            }

            @Override
            public void shutdown() {}
        };
    }

    /** Notes the end of an election, and makes the server for the role that it gave. */
    ServerAdapter takeRole(ZooKeeperServer stock, Function<ServerAdapter, ZooKeeperServerBean> bean) {
        setElectionTimeTaken(Time.currentElapsedTime() - start_fle);
        start_fle = 0;
        ServerAdapter server = new ServerAdapter(stock, getZkDb(), node());
        server.register(bean.apply(server), jmxLocalPeerBean);
        return server;
    }

    private ServerAdapter makeReadOnlyServer() {
        ZooKeeperServer stock = new ReadOnlyZooKeeperServer(getTxnFactory(), this, null, getZkDb());
        ServerAdapter server = new ServerAdapter(stock, getZkDb(), node());
        server.register(new ReadOnlyBean(server), jmxLocalPeerBean);
        return server;
    }

    /** A server that could not listen would still win elections, and then fail to lead. */
    private void awaitOwnName() throws IOException {
        QuorumServer self = getView().get(getId());
        while (self != null && self.addr.isUnresolved() && !getQuorumListenOnAllIPs()) {
            new Address(self.hostname, self.port).awaitResolved();
            self.recreateSocketAddresses();
        }
    }

    private interface Change {
        void make() throws IOException;
    }

    /** Upstream has changed its memory by the time such a write fails, so the only safe way on is a restart. */
    private void durably(Change change) {
        try {
            change.make();
            DataDirs.force(directory());
        } catch (IOException e) {
            if (isRunning()) {
                node().halt(e);
            }
            throw new UncheckedIOException(e);
        }
    }

    private Path directory() {
        return DataDirs.of(getTxnFactory()).snapshots();
    }
}
