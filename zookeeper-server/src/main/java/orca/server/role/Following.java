package orca.server.role;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.concurrent.TimeUnit;
import orca.cad.Zxids;
import orca.server.peer.Packets;
import orca.server.peer.PeerSocket;
import orca.server.storage.LogEntry;
import orca.server.storage.Store;
import org.apache.zookeeper.server.ServerAdapter;
import org.apache.zookeeper.server.quorum.PeerAdapter;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** From losing an election to losing the leader: takes on its history and epoch, then follows or observes it. */
public final class Following {
    private static final Logger LOG = LoggerFactory.getLogger(Following.class);
    /** The winner of an election may start to listen a little after the others have heard of it. */
    private static final long CONNECT_FOR_MILLIS = 1000;
    private static final long CONNECT_EVERY_MILLIS = 10;
    private static final long FLUSH_BYTES = 8L << 20;

    /** Upstream's discovery. */
    public interface Discovery {
        /**
         * Agrees on an epoch with the leader.
         *
         * @param wantSnapshot whether to claim no history, and so be sent all of the leader's
         * @return the epoch's zxid with counter 0
         */
        long register(PeerSocket socket, boolean wantSnapshot) throws IOException;
    }

    private final Node node;
    private final Store store;
    private final PeerAdapter peer;
    private final Discovery discovery;
    private final ServerAdapter server;

    public Following(PeerAdapter peer, Discovery discovery, ServerAdapter server) {
        node = peer.node();
        store = node.store();
        this.peer = peer;
        this.discovery = discovery;
        this.server = server;
    }

    /** Returns when this server no longer has a leader. Its tree, log and disk then agree. */
    public void follow(QuorumPeer.QuorumServer leader) throws InterruptedException {
        try {
            if (!follow(leader, false)) {
                LOG.info("A snapshot here holds more than the leader's history, so this server is rebuilt");
                follow(leader, true);
            }
        } catch (IOException | IllegalArgumentException e) {
            LOG.warn("Cannot follow server {} at {}: {}", leader.id, leader.addr, e.toString());
        } catch (Error e) {
            // Say, a snapshot that does not fit the heap. The store is half replaced, and this thread would die.
            node.halt(e);
        } finally {
            store.settle();
        }
    }

    /** Returns false if only a snapshot can bring this server in line. */
    private boolean follow(QuorumPeer.QuorumServer leader, boolean wantSnapshot)
            throws IOException, InterruptedException {
        PeerSocket socket = connect(leader.addr);
        try {
            peer.authenticateTo(leader, socket);
            long epochZxid = discovery.register(socket, wantSnapshot);
            QuorumPacket first = socket.read();
            peer.beginHistoryUpdate();
            if (!rewind(first, socket)) {
                return false;
            }
            byte[] greeting = catchUp(socket, epochZxid).getData();
            peer.established(Zxids.epoch(epochZxid));
            LearnerTerm.Start start = new LearnerTerm.Start(
                    greeting == null ? null : Packets.readSettings(ByteBuffer.wrap(greeting)), peer.timing(),
                    epochZxid, peer.upstream().getLearnerType() == QuorumPeer.LearnerType.OBSERVER);
            node.loop().call(() -> {
                LearnerTerm term = new LearnerTerm(node, server, start, socket);
                term.begin();
                return term;
            }).ended().join();
            return true;
        } finally {
            socket.close();
        }
    }

    /** Removes what the leader does not have, and returns whether that was possible. */
    private boolean rewind(QuorumPacket first, PeerSocket socket) throws IOException {
        long zxid = first.getZxid();
        switch (first.getType()) {
            case Packets.DIFF -> LOG.info("Catching up from {}", Zxids.hex(store.lastZxid()));
            case Packets.TRUNC -> {
                LOG.info("Cutting history back from {} to {}", Zxids.hex(store.lastZxid()), Zxids.hex(zxid));
                return store.truncate(zxid) && (store.lastZxid() == zxid || Zxids.counter(zxid) == 0);
            }
            case Packets.SNAP -> {
                LOG.info("Taking the leader's snapshot at {}", Zxids.hex(zxid));
                store.install(zxid, socket.reader());
                if (!Packets.SNAPSHOT_SIGNATURE.equals(socket.reader().readString("signature"))) {
                    throw new IOException("The leader's snapshot has no signature");
                }
            }
            default -> throw new IOException("The leader began with a packet of type " + first.getType());
        }
        return true;
    }

    /** Logs and applies what the leader sends, and returns its UPTODATE. */
    private QuorumPacket catchUp(PeerSocket socket, long epochZxid) throws IOException {
        while (true) {
            QuorumPacket packet = socket.read();
            int type = packet.getType();
            // A stock leader can repeat what its snapshot holds.
            if ((type == Packets.PROPOSAL || type == Packets.INFORM) && packet.getZxid() > store.lastZxid()) {
                store.append(LogEntry.parse(packet.getData()));
                if (store.unpersistedBytes() > FLUSH_BYTES) {
                    store.force().join();
                }
            }
            switch (type) {
                case Packets.COMMIT, Packets.INFORM -> store.applyThrough(packet.getZxid());
                case Packets.NEWLEADER -> {
                    // History first: a new epoch on a short log would win an election and erase committed writes.
                    store.force().join();
                    peer.finishHistoryUpdate(Zxids.epoch(epochZxid));
                    socket.send(Packets.ACK, epochZxid, null);
                }
                case Packets.UPTODATE -> {
                    // The role starts from a log that is on disk, whatever a stock leader has sent since NEWLEADER.
                    if (store.unpersistedBytes() > 0) {
                        store.force().join();
                    }
                    return packet;
                }
                default -> {}
            }
        }
    }

    private PeerSocket connect(InetSocketAddress address) throws IOException, InterruptedException {
        long giveUpNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(CONNECT_FOR_MILLIS);
        while (true) {
            Socket socket = SocketChannel.open().socket();
            try {
                socket.connect(address, (int) TimeUnit.NANOSECONDS.toMillis(peer.timing().silenceNanos()));
                return new PeerSocket(socket, peer.initMillis());
            } catch (IOException e) {
                socket.close();
                if (System.nanoTime() - giveUpNanos > 0) {
                    throw e;
                }
                Thread.sleep(CONNECT_EVERY_MILLIS);
            }
        }
    }
}
