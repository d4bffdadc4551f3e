package orca.server.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SnapshotterTest {
    private static final int TREE_BYTES = 500_000;
    private static final int DEFAULT_SNAP_COUNT = 100_000;

    @TempDir
    private Path directory;

    @Test
    void byDefaultASnapshotWaitsForAsMuchLogAsTheLastOneHadBytes() throws IOException {
        Snapshotter snapshotter = afterOneSnapshot();

        snapshotter.count(DEFAULT_SNAP_COUNT, TREE_BYTES / 2);
        assertThat(snapshotter.advance(1)).isFalse();

        snapshotter.count(1, TREE_BYTES);
        assertThat(snapshotter.advance(1)).isTrue();
    }

    @Test
    void snapCountThatIsSetDecidesAlone() throws IOException {
        System.setProperty("zookeeper.snapCount", Integer.toString(DEFAULT_SNAP_COUNT));
        try {
            Snapshotter snapshotter = afterOneSnapshot();

            snapshotter.count(DEFAULT_SNAP_COUNT, TREE_BYTES / 2);

            assertThat(snapshotter.advance(1)).isTrue();
        } finally {
            System.clearProperty("zookeeper.snapCount");
        }
    }

    private Snapshotter afterOneSnapshot() throws IOException {
        Fixture server = new Fixture(directory);
        Tree tree = new Tree();
        LogEntry large = Script.create(1, "/large", new byte[TREE_BYTES]);
        tree.processTxn(large.header(), large.body());
        Snapshotter snapshotter = new Snapshotter(new SnapshotFiles(server.dirs), server);
        CompletableFuture<Boolean> published = snapshotter.request();
        snapshotter.start(tree, CompletableFuture.completedFuture(true));
        snapshotter.advance(1);
        assertThat(published.join()).isTrue();
        return snapshotter;
    }
}
