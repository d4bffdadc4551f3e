package orca.server.role;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import orca.cad.Quorums;
import orca.cad.Timing;
import orca.cad.Zxids;
import orca.server.storage.DataDirs;
import orca.server.storage.Store;
import org.apache.zookeeper.server.ServerAdapter;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.ZooKeeperServerBean;
import org.apache.zookeeper.server.quorum.QuorumPeer;

/** A server by itself: a leader whose quorum is its own disk. */
final class Standalone {
    /** It has no {@code syncLimit}, and no one to step down for. */
    private static final long SILENCE_NANOS = TimeUnit.DAYS.toNanos(365);

    private Standalone() {}

    /** Serves, and starts over with a new epoch whenever one runs out of zxids. */
    static void start(Node node, ZooKeeperServer stock) {
        Store store = node.store();
        long index = store.lastZxid();
        // A new epoch keeps a lost write's zxid from being used again. Classic loses none, and numbers on like stock.
        if (EpochNode.read(store.database().tree()).needsSuccessor(node.settings())
                || Zxids.counter(index) >= LeaderTerm.LAST_COUNTER) {
            index = Zxids.of(Zxids.epoch(index) + 1, 0);
            removeEpochFiles(DataDirs.of(stock.getTxnLogFactory()).snapshots());
        }
        ServerAdapter server = new ServerAdapter(stock, store.database(), node);
        server.register(new ZooKeeperServerBean(server), null);
        LeaderTerm.Start start = new LeaderTerm.Start(node.settings(), Quorums.majorityOf(Set.of(server.getServerId())),
                new Timing(TimeUnit.MILLISECONDS.toNanos(server.getTickTime()) / 2, SILENCE_NANOS), index, 0);
        LeaderTerm term = node.loop().call(() -> {
            LeaderTerm started = new LeaderTerm(node, server, start, new Learners());
            started.begin(true);
            return started;
        });
        var _ = term.ended().thenRunAsync(() -> {
            server.shutdown();
            node.unlessStopped(store, () -> {
                store.settle();
                start(node, stock);
            });
        });
    }

    /** Left by an ensemble, they would fall behind. Without them a server takes its epoch from its log. */
    private static void removeEpochFiles(Path directory) {
        try {
            Files.deleteIfExists(directory.resolve(QuorumPeer.CURRENT_EPOCH_FILENAME));
            Files.deleteIfExists(directory.resolve(QuorumPeer.ACCEPTED_EPOCH_FILENAME));
            DataDirs.force(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }
}
