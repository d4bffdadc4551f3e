package orca.server.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import orca.cad.Zxids;
import org.apache.zookeeper.server.PurgeTxnLog;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PurgeTest {
    private final Script script = new Script(8);
    private Fixture server;

    @BeforeEach
    void writeSixSnapshots(@TempDir Path root) throws IOException {
        server = new Fixture(root);
        server.write(script, 5, 5, 5, 5, 5, 5);
    }

    @Test
    void keepsAsManySnapshotsAsAskedAndAnUnfinishedOne() throws IOException {
        Files.write(server.dirs.unfinishedSnapshot(), new byte[1]);

        purge();

        assertThat(server.dirs.list(DataDirs.SNAPSHOT)).hasSize(3);
        assertThat(server.log(Zxids.of(1, 1))).doesNotExist();
        assertThat(server.dirs.unfinishedSnapshot()).exists();
        assertThat(script.verify(server.load())).isEqualTo(script.lastZxid());
    }

    @Test
    void keepsTheNewestIntactSnapshotAndItsLogs() throws IOException {
        Files.write(server.snapshot(Zxids.of(1, 25)), new byte[0]);
        Fixture.zero(server.snapshot(Zxids.of(1, 20)));
        Fixture.edit(server.snapshot(Zxids.of(1, 15)), bytes -> bytes[bytes.length / 2] ^= 1);
        Fixture.zero(server.snapshot(Zxids.of(1, 10)));

        purge();

        assertThat(server.log(Zxids.of(1, 1))).doesNotExist();
        assertThat(script.verify(server.load())).isEqualTo(script.lastZxid());
    }

    @Test
    void keepsEveryLogWithContentWhenNoSnapshotIsIntact() throws IOException {
        for (Path snapshot : server.dirs.list(DataDirs.SNAPSHOT).values()) {
            Files.write(snapshot, new byte[0]);
        }
        Files.createFile(server.log(0));

        purge();

        assertThat(server.log(0)).doesNotExist();
        assertThat(server.dirs.list(DataDirs.SNAPSHOT)).hasSize(3);
        assertThat(script.verify(server.load())).isEqualTo(script.lastZxid());
    }

    @Test
    void purgeAtAnyStepOfAnInstallStopsNoServerAndLosesNothing() throws IOException {
        Script leader = new Script(9);
        leader.next(8);
        Map<Path, ByteBuffer> before = server.files();
        AtomicInteger stepsLeft = new AtomicInteger(-1);
        for (int step = 0; stepsLeft.get() < 0; step++) {
            server.restore(before);
            WatchedDisk disk = new WatchedDisk(server);
            Store store = disk.openStore();
            stepsLeft.set(step);
            disk.beforeEachStep(() -> stepsLeft.getAndDecrement() == 0 && purge());

            store.install(leader.lastZxid(), Fixture.archive(Fixture.snapshotOf(leader)));

            store.close();
            assertThat(leader.verify(server.load())).isEqualTo(leader.lastZxid());
        }
    }

    private boolean purge() throws IOException {
        PurgeTxnLog.purge(server.dirs.logs().getParent().toFile(), server.dirs.snapshots().getParent().toFile(), 3);
        return true;
    }
}
