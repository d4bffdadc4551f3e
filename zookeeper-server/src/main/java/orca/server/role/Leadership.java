package orca.server.role;

import java.io.IOException;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import orca.cad.Quorums;
import orca.cad.Settings;
import orca.cad.Zxids;
import orca.server.peer.LearnerLink;
import orca.server.peer.Packets;
import orca.server.peer.PeerSocket;
import orca.server.wire.Loop;
import org.apache.zookeeper.server.ServerAdapter;
import org.apache.zookeeper.server.quorum.Leader;
import org.apache.zookeeper.server.quorum.PeerAdapter;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.apache.zookeeper.server.quorum.StateSummary;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** From winning an election to losing the lead: establishes an epoch with a quorum, and lets learners join it. */
public final class Leadership {
    private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);
    /** Keeps a refused server from asking again at once. */
    private static final long REFUSAL_DELAY_MILLIS = 1000;

    private final Node node;
    private final PeerAdapter peer;
    private final QuorumPeer self;
    private final Leader discovery;
    private final ServerSocket listener;
    private final ServerAdapter server;
    private final Learners learners = new Learners();
    private final CompletableFuture<LeaderTerm> established = new CompletableFuture<>();
    /** What each voter that has called is configured with; empty for stock ZooKeeper. */
    private final Map<Long, Optional<Settings>> starters = new ConcurrentHashMap<>();
    private final Set<PeerSocket> joining = ConcurrentHashMap.newKeySet();

    /**
     * Prepares to lead.
     *
     * @param discovery upstream's leader, of which only the three waits for a quorum are used
     */
    public Leadership(PeerAdapter peer, Leader discovery, ServerSocket listener, ServerAdapter server) {
        node = peer.node();
        this.peer = peer;
        self = peer.upstream();
        this.discovery = discovery;
        this.listener = listener;
        this.server = server;
    }

    /** Returns when this server no longer leads. Its tree, log and disk then agree. */
    public void lead(StateSummary own) throws IOException, InterruptedException {
        Loop loop = node.loop();
        try {
            long removalNanos = EpochNode.read(node.store().database().tree()).removalNanos();
            starters.put(self.getId(), Optional.of(node.settings()));
            spawn("orca-learner-acceptor", this::accept);
            long epoch = discovery.getEpochToPropose(self.getId(), self.getAcceptedEpoch());
            discovery.waitForEpochAck(self.getId(), own);
            // A quorum has left the last leader, so its leases run out from here at the latest.
            long notBeforeNanos = loop.nowNanos() + removalNanos;
            self.setCurrentEpoch(epoch);
            discovery.waitForNewLeaderAck(self.getId(), Zxids.of(epoch, 0));
            peer.established(epoch);

            Quorums quorums = new Quorums(self.getVotingView().keySet(), self.getQuorumVerifier()::containsQuorum);
            LeaderTerm.Start start =
                    new LeaderTerm.Start(settle(), quorums, peer.timing(), Zxids.of(epoch, 0), notBeforeNanos);
            LeaderTerm term = loop.call(() -> {
                LeaderTerm started = new LeaderTerm(node, server, start, learners);
                started.begin(!System.getProperty("zookeeper.leaderServes", "yes").equals("no"));
                return started;
            });
            established.complete(term);
            term.ended().join();
        } finally {
            established.cancel(false);
            loop.run(learners::close);
            listener.close();
            joining.forEach(PeerSocket::close);
            node.store().settle();
        }
    }

    private Settings settle() {
        List<Optional<Settings>> all = List.copyOf(starters.values());
        Settings settled = Settings.settle(all.stream().flatMap(Optional::stream).toList());
        return all.contains(Optional.<Settings>empty()) ? Settings.DEFAULTS.withForceSync(settled.forceSync())
                : settled;
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                PeerSocket socket = new PeerSocket(listener.accept(), peer.initMillis());
                spawn("orca-learner-" + socket.socket().getRemoteSocketAddress(), () -> welcome(socket));
            } catch (IOException e) {
                if (!listener.isClosed()) {
                    LOG.warn("Cannot accept a learner: {}", e.toString());
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(REFUSAL_DELAY_MILLIS));
                }
            }
        }
    }

    private void welcome(PeerSocket socket) {
        joining.add(socket);
        // Reads time out by themselves, but a write to a stalled learner would not.
        Future<?> deadline = node.loop().schedule(socket::close,
                TimeUnit.MILLISECONDS.toNanos(peer.initMillis()) + peer.timing().silenceNanos());
        try {
            peer.authenticateLearner(socket);
            QuorumPacket hello = socket.read();
            ByteBuffer info = ByteBuffer.wrap(hello.getData());
            long id = info.getLong();
            boolean observer = hello.getType() == Packets.OBSERVERINFO;
            if ((!observer && hello.getType() != Packets.FOLLOWERINFO) || id == self.getId()
                    || info.getInt() < Packets.PROTOCOL_VERSION) {
                throw new IOException("It is no other server of ZooKeeper 3.4 or ORCA");
            }
            Settings configured = Packets.readSettings(info);
            if (self.getVotingView().containsKey(id)) {
                starters.put(id, Optional.ofNullable(configured));
            }
            join(LearnerLink.to(id, observer, configured, socket), socket, configured, Zxids.epoch(hello.getZxid()));
        } catch (IOException | InterruptedException | RuntimeException e) {
            LOG.warn("The learner at {} did not join: {}", socket.socket().getRemoteSocketAddress(), e.toString());
            socket.close();
        } finally {
            deadline.cancel(false);
            joining.remove(socket);
        }
    }

    private void join(LearnerLink link, PeerSocket socket, @Nullable Settings configured, long acceptedEpoch)
            throws IOException, InterruptedException {
        if (established.isDone()) {
            admit(configured);
        }
        long epoch = discovery.getEpochToPropose(link.id(), acceptedEpoch);
        long epochZxid = Zxids.of(epoch, 0);
        socket.send(Packets.LEADERINFO, epochZxid,
                ByteBuffer.allocate(Integer.BYTES).putInt(Packets.PROTOCOL_VERSION).array());
        QuorumPacket ack = socket.read(Packets.ACKEPOCH);
        discovery.waitForEpochAck(link.id(), new StateSummary(ByteBuffer.wrap(ack.getData()).getInt(), ack.getZxid()));
        try {
            long syncedZxid = new CatchUp(node, learners, link, socket).send(epoch, ack.getZxid());
            socket.send(Packets.NEWLEADER, epochZxid, null);
            discovery.waitForNewLeaderAck(link.id(), socket.read(Packets.ACK).getZxid());
            LeaderTerm term = admit(configured);
            node.loop().run(() -> term.attach(link, configured, syncedZxid));
        } catch (IOException | InterruptedException | RuntimeException e) {
            node.loop().execute(() -> learners.drop(link, "it did not get in sync"));
            throw e;
        }
    }

    /** Waits for the epoch to be established. */
    private LeaderTerm admit(@Nullable Settings configured) throws IOException, InterruptedException {
        LeaderTerm term = established.join();
        if (!term.admits(configured)) {
            Thread.sleep(REFUSAL_DELAY_MILLIS);
            throw new IOException("It is stock ZooKeeper, which can join only an epoch in classic mode, without"
                    + " orca.secretPasswords, container nodes or TTL nodes");
        }
        return term;
    }

    private static void spawn(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
    }
}
