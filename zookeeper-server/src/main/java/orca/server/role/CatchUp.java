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

/**
 * Brings one learner level with the leader's history, on that learner's own thread. The log is sent in passes, and
 * only during the last, short one does the link collect new entries in memory. So a long transfer under a heavy load
 * does not overflow the link.
 */
final class CatchUp {
    private static final Logger LOG = LoggerFactory.getLogger(CatchUp.class);
    /** If the leader's own disk takes longer to write its log, the learner gets a snapshot from memory. */
    private static final long LOG_WAIT_MILLIS = 1000;
    /** Once a pass has begun from the log there is no such way out, so the next is more patient. */
    private static final long NEXT_PASS_WAIT_MILLIS = 10_000;
    /** After a pass of no more than this, the learner is close behind. */
    private static final long SHORT_PASS_BYTES = 2L << 20;

    /** The leader's state at one moment. */
    private record Position(long applied, long last, History history, CompletableFuture<Boolean> written) {}

    private final Loop loop;
    private final Store store;
    private final Learners learners;
    private final LearnerLink link;
    private final PeerSocket socket;

    /** Whether the link collects every entry that follows the last position taken. */
    private boolean subscribed;
    private long sentZxid;
    private long passBytes = Long.MAX_VALUE;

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
            learners.enlist(link);
            return position(learnerZxid, false);
        });
        if (Zxids.epoch(learnerZxid) == epoch && learnerZxid > leader.applied() && learnerZxid <= leader.last()) {
            // It holds proposals that are not committed yet. Its ACKs for them may count, so they must stay.
            return begin(learnerZxid, learnerZxid);
        }
        if (learnerZxid >= leader.applied()) {
            return begin(learnerZxid, leader.applied());
        }
        boolean written = isWritten(leader, LOG_WAIT_MILLIS);
        try (History.Cursor cursor = written ? leader.history().open(learnerZxid, leader.applied()) : null) {
            if (cursor == null) {
                sendSnapshot(!written);
            } else {
                begin(learnerZxid, cursor.zxid());
                sendPass(cursor);
            }
        }
        while (!subscribed) {
            sendUpTo(loop.call(() -> position(sentZxid, passBytes <= SHORT_PASS_BYTES)));
        }
        return sentZxid;
    }

    /** Runs on the loop, so that no entry falls between the history that is chosen and the subscription. */
    private Position position(long learnerZxid, boolean lastPass) throws IOException {
        if (!learners.contains(link)) {
            throw new IOException("The link was dropped");
        }
        if (lastPass || learnerZxid >= store.appliedZxid()) {
            learners.subscribe(link, store.unapplied());
            subscribed = true;
        }
        return new Position(store.appliedZxid(), store.lastZxid(), store.history(),
                store.persistedZxid() >= store.appliedZxid() ? CompletableFuture.completedFuture(true) : store.force());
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

    private void sendUpTo(Position leader) throws IOException, InterruptedException {
        if (sentZxid < leader.applied()) {
            try (History.Cursor cursor = isWritten(leader, NEXT_PASS_WAIT_MILLIS)
                    ? leader.history().open(sentZxid, leader.applied()) : null) {
                if (cursor == null) {
                    throw new IOException("The log after " + Zxids.hex(sentZxid) + " is not available");
                }
                sendPass(cursor);
            }
        }
    }

    private void sendPass(History.Cursor cursor) throws IOException {
        passBytes = 0;
        for (byte[] txn = cursor.next(); txn != null; txn = cursor.next()) {
            socket.write(Packets.PROPOSAL, cursor.zxid(), txn);
            socket.write(Packets.COMMIT, cursor.zxid(), null);
            passBytes += txn.length;
        }
        sentZxid = cursor.zxid();
    }

    private void sendSnapshot(boolean lastPass) throws IOException {
        try (TreeImage image = loop.call(() -> {
            position(-1, lastPass);
            return TreeImage.take(store.database().tree());
        })) {
            LOG.info("Server {} needs more than the log has: sending SNAP at {}", link.id(), Zxids.hex(image.zxid()));
            socket.write(Packets.SNAP, image.zxid(), null);
            image.writeTo(socket.out());
            socket.writer().writeString(Packets.SNAPSHOT_SIGNATURE, "signature");
            sentZxid = image.zxid();
        }
    }

    private static boolean isWritten(Position leader, long waitMillis) throws InterruptedException {
        try {
            return leader.written().get(waitMillis, TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            return false;
        }
    }
}
