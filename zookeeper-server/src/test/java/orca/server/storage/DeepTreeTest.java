package orca.server.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Quotas;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Test;

class DeepTreeTest {
    private static final int DEPTH = 4000;
    /** Makes a recursion overflow at a depth that costs little memory. */
    private static final long STACK_BYTES = 160 << 10;

    private final Tree tree = new Tree();

    @Test
    void quotaIsCountedAndLoadedAtAnyDepth() throws Exception {
        var counted = new FutureTask<>(() -> {
            create(Quotas.quotaZookeeper + "/a");
            for (int depth = 1; depth <= DEPTH; depth++) {
                create("/a".repeat(depth));
                create(Quotas.quotaZookeeper + "/b".repeat(depth));
            }
            create(Quotas.quotaPath("/a"));
            create(Quotas.statPath("/a"));
            var snapshot = new ByteArrayOutputStream();
            new TreeImage(tree).writeTo(snapshot);
            return List.of(tree, SnapshotFiles.readBody(Fixture.archive(snapshot.toByteArray()), 0));
        });
        new Thread(null, counted, "small stack", STACK_BYTES).start();

        for (Tree each : counted.get()) {
            assertThat(each.getData(Quotas.statPath("/a"), new Stat(), null)).asString(UTF_8)
                    .isEqualTo("count=" + DEPTH + ",bytes=" + DEPTH);
        }
    }

    private void create(String path) throws KeeperException {
        tree.createNode(path, new byte[1], Ids.OPEN_ACL_UNSAFE, 0, -1, 0, 0);
    }
}
