package orca.server.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import orca.cad.Zxids;
import org.apache.jute.OutputArchive;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.persistence.FileHeader;
import org.apache.zookeeper.server.persistence.FileSnap;
import org.apache.zookeeper.txn.SetDataTxn;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each of ORCA and stock ZooKeeper 3.4 loads what the other wrote. */
class StockFilesTest {
    private final Script script = new Script(7);
    private Fixture server;

    @BeforeEach
    void makeDirectories(@TempDir Path root) throws IOException {
        server = new Fixture(root);
    }

    static LongStream seeds() {
        return LongStream.range(0, 40);
    }

    @Test
    void stockLoadsOurSnapshotsAndLogs() throws IOException {
        server.write(script, 50, 50, 20);
        server.write(script.nextEpoch(), 20);
        Files.delete(server.log(Zxids.of(1, 1)));

        assertThat(server.loadAsStock()).isEqualTo(script.state());
    }

    @Test
    void recordsAroundTheSizeOfTheWriteBufferAreReadByBoth() throws IOException {
        Store store = server.open();
        int overhead = Fixture.offsets(List.of(Script.create(1, "/10", new byte[0])))[1] - LogReader.HEADER_BYTES;
        for (int n = 1; n <= 20; n++) {
            byte[] data = new byte[(1 << 18) * (n == 20 ? 3 : 1) - overhead + n - 17];
            Fixture.add(store, List.of(Script.create(n, "/" + (10 + n), data)));
        }
        store.close();

        assertThat(server.loadAsStock()).isEqualTo(Script.describe(store.database().tree()))
                .isEqualTo(Script.describe(server.load()));
    }

    @Test
    void directoryWithOnlyLogsStartsAndGetsASnapshot() throws IOException {
        server.writeAsStock(script.nextEpoch().next(30));
        server.writeAsStock(script.nextEpoch().next(30));

        assertThat(script.verify(server.load())).isEqualTo(script.lastZxid());
        assertThat(server.snapshot(script.lastZxid())).exists();
    }

    @Test
    void snapshotOfTheFirstEpochsStartMayBeEmpty() throws IOException {
        Files.createFile(server.snapshot(Zxids.of(1, 0)));
        server.writeAsStock(script.next(10));

        assertThat(script.verify(server.load())).isEqualTo(script.lastZxid());
    }

    @Test
    void transactionsThatStockLoggedTwiceAreAppliedOnceAndSentToNoLearner() throws IOException {
        List<LogEntry> entries = script.next(20);
        server.writeAsStock(Stream.concat(entries.stream().limit(12), entries.stream().skip(10)).toList());

        Recovery.Result loaded = Recovery.run(server.dirs);

        assertThat(script.verify(loaded.tree())).isEqualTo(script.lastZxid());
        assertThat(loaded.history().open(0, script.lastZxid())).isNull();
    }

    @Test
    void transactionTooLargeForStockToReadBackIsReplayedAndSentToNoLearner() throws IOException {
        byte[] data = new byte[600_000];
        server.writeAsStock(List.of(Script.create(1, "/a", data), Script.entry(1, 2, OpCode.multi, Multi.of(List.of(
                Script.part(OpCode.setData, new SetDataTxn("/a", data, 1)),
                Script.part(OpCode.setData, new SetDataTxn("/a", data, 2)))))));
        assertThatThrownBy(server::loadAsStock).hasMessageContaining("Unreasonable length");

        Recovery.Result loaded = Recovery.run(server.dirs);

        assertThat(loaded.tree().getNode("/a").stat.getVersion()).isEqualTo(2);
        assertThat(loaded.history().open(1, 2)).isNull();
    }

    /** Without ephemerals: 3.4 does not log what a session's close deleted, so their parents' pzxid is unknown. */
    @ParameterizedTest
    @MethodSource("seeds")
    void replayOverAFuzzySnapshotGivesTheExactTree(long seed) throws IOException {
        Script history = new Script(seed).withoutEphemerals();
        Tree live = new Tree();
        Random random = new Random(seed);
        history.next(60).forEach(entry -> live.processTxn(entry.header(), entry.body()));
        Runnable meanwhile = () -> history.next(random.nextInt(6))
                .forEach(entry -> live.processTxn(entry.header(), entry.body()));
        FileSnap serializer = new FileSnap(server.dirs.snapshots().toFile()) {
            @Override
            protected void serialize(DataTree tree, Map<Long, Integer> sessions, OutputArchive out, FileHeader header)
                    throws IOException {
                super.serialize(tree, sessions, afterEachNode(out, meanwhile), header);
            }
        };
        serializer.serialize(live, live.sessions, server.snapshot(history.lastZxid()).toFile());
        server.writeAsStock(history.entries());

        assertThat(history.verify(server.load())).isEqualTo(history.lastZxid());
    }

    /** The bodies are lists of paths, digests, or both, as the settings of ZooKeeper 3.6 and later decide. */
    @ParameterizedTest
    @CsvSource({
        "00000001 00000004 2f612f62,                           2",
        "00000001 00000004 2f612f62 00000002 0000000000000007, 2",
        "00000001 00000004 2f782f62,                           1",
        "00000000 00000002 0000000000000007,                   1",
        "00000002 0000000300000007,                            1",
        "'',                                                   1"})
    void closeThatNamesAnEphemeralWhichTheSnapshotMissedMovesItsParentsPzxid(String body, long pzxid)
            throws IOException {
        byte[] header = Script.entry(1, 2, OpCode.closeSession, null).bytes();
        LogEntry close = LogEntry.parse(HexFormat.of().parseHex(HexFormat.of().formatHex(header)
                + body.replace(" ", "")));
        Store store = server.open();

        Fixture.add(store, List.of(Script.create(1, "/a", new byte[0]), close));
        store.close();

        assertThat(server.load().getNode("/a").stat.getPzxid()).isEqualTo(pzxid);
    }

    private static OutputArchive afterEachNode(OutputArchive out, Runnable action) {
        return (OutputArchive) Proxy.newProxyInstance(OutputArchive.class.getClassLoader(),
                new Class<?>[] {OutputArchive.class}, (proxy, method, arguments) -> {
                    method.invoke(out, arguments);
                    if (arguments[0] instanceof DataNode) {
                        action.run();
                    }
                    return null;
                });
    }
}
