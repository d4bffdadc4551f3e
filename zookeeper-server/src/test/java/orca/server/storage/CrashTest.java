package orca.server.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import orca.cad.Zxids;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Restarts from what a kill or a power cut would leave after each single step that the store takes on disk. */
class CrashTest {
    private final Script script = new Script(1);
    private Fixture server;
    private Fixture restarted;

    @BeforeEach
    void makeDirectories(@TempDir Path one, @TempDir Path other) throws IOException {
        server = new Fixture(one);
        restarted = new Fixture(other);
    }

    @Test
    void whatWasReportedPersistedSurvivesRollsAndSnapshots() throws IOException {
        WatchedDisk disk = new WatchedDisk(server);
        Store store = disk.openStore();
        for (int round = 0; round < 6; round++) {
            long persisted = store.persistedZxid();
            Fixture.add(store, script.next(5));
            if (round % 2 == 1) {
                server.snapshot(store);
            }
            persist(store);
            assertThat(restartFrom(disk)).allMatch(zxid -> zxid >= persisted);
            assertThat(restartFrom(disk)).containsOnly(script.lastZxid());
        }
        store.close();
    }

    @Test
    void noLogFileOrSnapshotOutlivesTheLogBeforeItEvenWithoutForceSync() throws IOException {
        WatchedDisk disk = new WatchedDisk(server);
        Store store = disk.openStore();
        store.setForceSync(false);
        for (int round = 0; round < 3; round++) {
            persist(Fixture.add(store, script.next(5)));
            server.snapshot(store);
        }
        store.close();

        for (Map<Path, ByteBuffer> crash : disk.crashes()) {
            restarted.restore(crash);
            long withSnapshots = script.verify(restarted.load());
            for (Path snapshot : restarted.dirs.list(DataDirs.SNAPSHOT).values()) {
                Files.delete(snapshot);
            }
            assertThat(script.verify(restarted.load())).isEqualTo(withSnapshots);
        }
    }

    @Test
    void beforeAVoteTreeLogAndDiskAgreeEvenWithoutForceSync() throws IOException {
        WatchedDisk disk = new WatchedDisk(server);
        Store store = disk.openStore();
        store.setForceSync(false);
        persist(Fixture.add(store, script.next(5)));
        script.next(5).forEach(store::append);

        store.settle();

        disk.crashes();
        assertThat(restartFrom(disk)).containsOnly(script.lastZxid());
        assertThat(script.verify(store.database().tree())).isEqualTo(script.lastZxid());
        store.close();
    }

    @Test
    void startMakesDurableWhatAKilledProcessLeftInThePageCache() throws IOException {
        server.write(script, 5, 5);
        server.write(script, 5);
        WatchedDisk disk = new WatchedDisk(server).withNothingSynced();

        Store store = disk.openStore();

        disk.crashes();
        assertThat(restartFrom(disk)).containsOnly(script.lastZxid());
        store.close();
    }

    @Test
    void crashDuringTruncationLeavesAPrefixThatReachesTheTarget() throws IOException {
        for (int file = 0; file < 4; file++) {
            server.write(script, 5);
        }
        long target = Zxids.of(1, 7);
        WatchedDisk disk = new WatchedDisk(server);
        Store store = disk.openStore();

        assertThat(store.truncate(target)).isTrue();

        assertThat(restartFrom(disk)).allMatch(zxid -> zxid >= target).contains(Zxids.of(1, 15), Zxids.of(1, 10));
        assertThat(restartFrom(disk)).containsOnly(target);
        store.close();
    }

    /** The leader's history may be longer than this server's, or end below its snapshots. */
    @ParameterizedTest
    @ValueSource(ints = {8, 40})
    void crashDuringAnInstallLeavesTheWholeOldHistoryOrTheNewOne(int leaderEntries) throws IOException {
        server.write(script, 6, 6, 6);
        Script leader = new Script(2);
        leader.next(leaderEntries);
        WatchedDisk disk = new WatchedDisk(server);
        Store store = disk.openStore();

        store.install(leader.lastZxid(), Fixture.archive(Fixture.snapshotOf(leader)));

        Set<Map<String, String>> outcomes = new HashSet<>();
        for (Map<Path, ByteBuffer> crash : disk.crashes()) {
            restarted.restore(crash);
            outcomes.add(Script.describe(restarted.load()));
        }
        assertThat(outcomes).containsExactlyInAnyOrder(script.state(), leader.state());
        assertThat(restartFrom(disk, leader)).containsOnly(leader.lastZxid());
        store.close();
    }

    @Test
    void everyFailedWriteOrFsyncIsFatalAndNothingAfterItCountsAsPersisted() throws IOException {
        List<LogEntry> entries = script.next(5);
        int failingStep = 0;
        do {
            server = new Fixture(server.root.resolve("next"));
            WatchedDisk disk = new WatchedDisk(server);
            Store store = disk.openStore();
            AtomicInteger stepsLeft = new AtomicInteger(failingStep++);
            disk.beforeEachStep(() -> {
                if (stepsLeft.getAndDecrement() == 0) {
                    throw new IOException("No space left on device");
                }
                return null;
            });

            Fixture.add(store, entries);
            Fixture.soon().until(() -> {
                store.committed(store.lastZxid());
                return server.failure.isDone() || Files.exists(server.snapshot(store.lastZxid()));
            });

            if (stepsLeft.getAndSet(-1) >= 0) {
                store.close();
                break;
            }
            Fixture.soon().until(server.failure::isDone);
            assertThat(server.failure.join()).hasMessageContaining("No space left");
            long persisted = store.persistedZxid();
            disk.crashes();
            assertThat(restartFrom(disk)).allMatch(zxid -> zxid >= persisted);
        } while (true);
        assertThat(failingStep).isGreaterThan(8);
    }

    @Test
    @Timeout(60)
    void stalledDiskBlocksNeitherAppendsNorTheStartOfASnapshot() throws IOException {
        WatchedDisk disk = new WatchedDisk(server);
        Store store = disk.openStore();
        CompletableFuture<Boolean> repaired = new CompletableFuture<>();
        disk.beforeEachStep(repaired::join);

        for (int round = 0; round < 3; round++) {
            Fixture.add(store, script.next(5)).flush();
            store.committed(store.lastZxid());
        }

        assertThat(store.persistedZxid()).isZero();
        assertThat(store.unpersistedBytes()).isPositive();
        repaired.complete(true);
        store.close();
        assertThat(script.verify(server.load())).isEqualTo(script.lastZxid());
    }

    private static void persist(Store store) {
        store.flush();
        Fixture.soon().until(() -> store.persistedZxid() == store.lastZxid());
    }

    private List<Long> restartFrom(WatchedDisk disk) throws IOException {
        return restartFrom(disk, script);
    }

    /** The zxid that each possible crash comes back with. */
    private List<Long> restartFrom(WatchedDisk disk, Script history) throws IOException {
        List<Long> zxids = new ArrayList<>();
        for (Map<Path, ByteBuffer> crash : disk.crashes()) {
            restarted.restore(crash);
            zxids.add(history.verify(restarted.load()));
        }
        return zxids;
    }
}
