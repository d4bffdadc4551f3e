package orca.server.role;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import orca.cad.Zxids;
import orca.server.peer.LearnerLink;
import orca.server.peer.Packets;
import orca.server.peer.PeerSocket;
import orca.server.storage.History;
import orca.server.storage.Store;
import orca.server.storage.TreeImage;
import orca.server.wire.Loop;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Brings one learner level with the leader's history, on that learner's own thread. */
final class CatchUp {
    private static final Logger LOG = LoggerFactory.getLogger(CatchUp.class);
    /** If the leader's own disk takes longer to write its log, the learner gets a snapshot from memory. */
    private static final long LOG_WAIT_MILLIS = 1000;

    /** The leader's state when the link began to collect entries: it collects all that follow {@code applied}. */
    private record Position(long applied, long last, History history, CompletableFuture<Boolean> written) {}

    private final Loop loop;
    private final Store store;
    private final Learners learners;
    private final LearnerLink link;
    private final PeerSocket socket;

    CatchUp(Node node, Learners learners, LearnerLink link, PeerSocket socket) {
        loop = node.loop();
        store = node.store();
        this.learners = learners;
        this.link = link;
        this.socket = socket;
    }

    /** Sends what the learner lacks, and returns the zxid that it will then have reached. */
    long send(long epoch, long learnerZxid) throws IOException, InterruptedException {
        Position leader = loop.call(() -> {
            learners.subscribe(link, store.unapplied());
            return new Position(store.appliedZxid(), store.lastZxid(), store.history(), store.force());
        });
        if (Zxids.epoch(learnerZxid) == epoch && learnerZxid > leader.applied() && learnerZxid <= leader.last()) {
            // It holds proposals that are not committed yet. Its ACKs for them may count, so they must stay.
            return begin(learnerZxid, learnerZxid);
        }
        if (learnerZxid >= leader.applied()) {
            return begin(learnerZxid, leader.applied());
        }
        try (History.Cursor cursor =
                isWritten(leader) ? leader.history().open(learnerZxid, leader.applied()) : null) {
            if (cursor == null) {
                return sendSnapshot();
            }
            begin(learnerZxid, cursor.zxid());
            for (byte[] txn = cursor.next(); txn != null; txn = cursor.next()) {
                socket.write(Packets.PROPOSAL, cursor.zxid(), txn);
                socket.write(Packets.COMMIT, cursor.zxid(), null);
            }
            return leader.applied();
        }
    }

    /** Has the learner cut its log back to the last zxid that both have, which is returned. */
    private long begin(long learnerZxid, long sharedZxid) throws IOException {
        // A zxid with counter 0 is no transaction, only stock's name for the start of an epoch.
        boolean diverged = learnerZxid > sharedZxid && Zxids.counter(learnerZxid) != 0;
        LOG.info("Server {} is at {}: sending {} from {}", link.id(), Zxids.hex(learnerZxid),
                diverged ? "TRUNC" : "DIFF", Zxids.hex(sharedZxid));
        socket.write(diverged ? Packets.TRUNC : Packets.DIFF, sharedZxid, null);
        return sharedZxid;
    }

    private long sendSnapshot() throws IOException {
        try (TreeImage image = loop.call(this::takeImage)) {
            LOG.info("Server {} needs more than the log has: sending SNAP at {}", link.id(), Zxids.hex(image.zxid()));
            socket.write(Packets.SNAP, image.zxid(), null);
            image.writeTo(socket.out());
            socket.writer().writeString(Packets.SNAPSHOT_SIGNATURE, "signature");
            return image.zxid();
        }
    }

    private TreeImage takeImage() throws IOException {
        if (!learners.contains(link)) {
            throw new IOException("The link was dropped");
        }
        return TreeImage.take(store.database().tree());
    }

    private static boolean isWritten(Position leader) throws InterruptedException {
        try {
            return leader.written().get(LOG_WAIT_MILLIS, TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            return false;
        }
    }
}
