package orca.server.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import orca.cad.Zxids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.txn.SetDataTxn;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
    private final Script script = new Script(5);
    private Fixture server;
    private Store store;

    @BeforeEach
    void open(@TempDir Path root) throws IOException {
        server = new Fixture(root);
        store = server.open();
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void gapsAndRepeatsAreRejected() {
        List<LogEntry> entries = script.next(3);
        store.append(entries.get(0));

        assertThatThrownBy(() -> store.append(entries.get(2))).hasMessageContaining("cannot follow");
        assertThatThrownBy(() -> store.append(entries.get(0))).hasMessageContaining("cannot follow");
    }

    @Test
    void snapshotIsPublishedOnlyOnceCommitted() throws IOException {
        Fixture.add(store, script.next(10)).committed(script.lastZxid() - 1);
        Path unfinished = server.dirs.unfinishedSnapshot();
        Fixture.soon().ignoreExceptions().until(() -> SnapshotFiles.isIntact(unfinished));

        Fixture.soon().during(Duration.ofMillis(200)).until(() -> {
            store.committed(script.lastZxid() - 1);
            return Files.exists(unfinished);
        });

        server.snapshot(store);
        assertThat(unfinished).doesNotExist();
    }

    @Test
    void roleChangeGivesUpAnUncommittedSnapshotSoThatItsWritesCanBeCut() throws IOException {
        Fixture.add(store, script.next(10)).committed(0);

        store.settle();

        assertThat(server.dirs.list(DataDirs.SNAPSHOT)).containsOnlyKeys(0L);
        assertThat(store.truncate(Zxids.of(1, 4))).isTrue();
        assertThat(script.verify(store.database().tree())).isEqualTo(Zxids.of(1, 4));
    }

    @Test
    void truncationToAnAbsentZxidKeepsNothingAboveIt() throws IOException {
        Fixture.add(store, script.next(5));
        Fixture.add(store, script.nextEpoch().next(5));

        assertThat(store.truncate(Zxids.of(1, 9))).isTrue();

        assertThat(script.verify(store.database().tree())).isEqualTo(Zxids.of(1, 5));
        assertThat(server.loadAsStock()).isEqualTo(Script.describe(store.database().tree()));
    }

    @Test
    void truncationCanRemoveEveryLog() throws IOException {
        Fixture.add(store, script.next(5));

        assertThat(store.truncate(0)).isTrue();

        assertThat(script.verify(store.database().tree())).isZero();
        assertThat(store.truncate(0)).isTrue();
    }

    @Test
    void truncationBelowASnapshotIsDeclinedAndChangesNothing() throws IOException {
        server.snapshot(Fixture.add(store, script.next(10)));
        Fixture.add(store, script.next(5)).settle();

        assertThat(store.truncate(Zxids.of(1, 9))).isFalse();

        assertThat(script.verify(store.database().tree())).isEqualTo(script.lastZxid());
        assertThat(store.truncate(Zxids.of(1, 10))).isTrue();
        assertThat(script.verify(store.database().tree())).isEqualTo(Zxids.of(1, 10));
    }

    @Test
    void historyHasNoHoleAfterATruncation() throws IOException {
        Script leader = new Script(5);
        leader.next(6);
        Fixture.add(store, script.next(10)).truncate(leader.lastZxid());
        Fixture.add(store, leader.nextEpoch().next(4)).settle();

        assertThat(read(0)).isEqualTo(leader.entries().stream().map(LogEntry::zxid).toList());
        assertThat(server.loadAsStock()).isEqualTo(leader.state());
    }

    @Test
    void historyReachesBackOverManyTransactionsAndFiles() throws IOException {
        for (int counter = 1; counter <= 6000; counter++) {
            SetDataTxn write = new SetDataTxn("/", new byte[900], counter);
            Fixture.add(store, List.of(Script.entry(1, counter, OpCode.setData, write)));
            if (counter % 2500 == 0) {
                server.snapshot(store);
            }
        }
        store.settle();

        for (long after : new long[] {0, 1, 1500, 2499, 2500, 5999}) {
            assertThat(read(after)).isEqualTo(LongStream.rangeClosed(after + 1, 6000).boxed().toList());
        }
    }

    @Test
    void historyTellsADivergedLearnerTheLastSharedZxid() throws IOException {
        Fixture.add(store, script.next(5));
        Fixture.add(store, script.nextEpoch().next(5)).settle();

        try (History.Cursor cursor = store.history().open(Zxids.of(1, 8), store.lastZxid())) {
            assertThat(cursor.zxid()).isEqualTo(Zxids.of(1, 5));
        }
    }

    @Test
    void purgeClosesHistoryToNewCursorsButNotToOpenOnes() throws IOException {
        server.snapshot(Fixture.add(store, script.next(5)));
        Fixture.add(store, script.next(5)).settle();

        try (History.Cursor cursor = store.history().open(0, store.lastZxid())) {
            for (Path log : server.dirs.list(DataDirs.LOG).values()) {
                Files.delete(log);
            }
            assertThat(drain(cursor)).hasSize(10);
        }
        assertThat(store.history().open(0, store.lastZxid())).isNull();
    }

    @Test
    void interruptedSnapshotFromTheLeaderLeavesTheOldHistory() throws IOException {
        Fixture.add(store, script.next(10));
        Script leader = new Script(6);
        leader.next(30);
        byte[] whole = Fixture.snapshotOf(leader);

        assertThatThrownBy(() -> store.install(leader.lastZxid(), Fixture.archive(Arrays.copyOf(whole, 300))))
                .isInstanceOf(IOException.class);

        assertThat(script.verify(store.database().tree())).isEqualTo(store.lastZxid()).isEqualTo(script.lastZxid());
        Fixture.add(store, script.next(3)).settle();
        assertThat(server.loadAsStock()).isEqualTo(script.state());
    }

    @Test
    void transactionThatCannotBeAppliedIsFatal() {
        store.append(Script.create(1, "no slash", new byte[0]));

        assertThatThrownBy(store::settle).isInstanceOf(UncheckedIOException.class);
        assertThat(server.failure).isCompleted();
    }

    @Test
    void lastFlushDoesNotWaitForALogThatIsClosed() throws IOException {
        store.close();

        assertThat(store.forceFlushed()).succeedsWithin(Duration.ofSeconds(30));
        store = server.open();
    }

    private List<Long> read(long afterZxid) throws IOException {
        try (History.Cursor cursor = store.history().open(afterZxid, store.lastZxid())) {
            return drain(cursor);
        }
    }

    private static List<Long> drain(History.Cursor cursor) throws IOException {
        List<Long> zxids = new ArrayList<>();
        for (byte[] txn = cursor.next(); txn != null; txn = cursor.next()) {
            zxids.add(LogEntry.zxidOf(txn));
        }
        return zxids;
    }
}
