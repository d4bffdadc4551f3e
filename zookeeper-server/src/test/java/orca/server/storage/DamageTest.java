package orca.server.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import orca.cad.Zxids;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a crash can explain is trimmed. Anything else is refused, and the files are left as they were. */
class DamageTest {
    private static final int SECTOR_BYTES = 512;
    private static final long FIRST = Zxids.of(1, 1);

    private final Script script = new Script(3);
    private Fixture server;

    @BeforeEach
    void makeDirectories(@TempDir Path root) throws IOException {
        server = new Fixture(root);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 7, 16, 4096})
    void newestLogsWithoutARecordAreDroppedAndTheirNamesUsedAgain(int size) throws IOException {
        server.write(script, 10);
        byte[] stub = Arrays.copyOf(Arrays.copyOf(Files.readAllBytes(server.log(FIRST)), 16), size);
        Files.write(server.log(FIRST + 10), stub);
        Files.write(server.log(Zxids.of(2, 1)), stub);

        assertThat(script.verify(server.load())).isEqualTo(script.lastZxid());

        assertThat(server.dirs.list(DataDirs.LOG)).containsOnlyKeys(FIRST);
        server.write(script, 3);
        assertThat(server.loadAsStock()).isEqualTo(script.state());
    }

    @Test
    void logCutAtAnyByteLoadsEveryWholeRecord() throws IOException {
        server.writeAsStock(script.next(4));
        int[] offsets = Fixture.offsets(script.entries());
        Map<Path, ByteBuffer> whole = server.files();
        byte[] log = Files.readAllBytes(server.log(FIRST));

        for (int size = 0; size <= offsets[4]; size++) {
            server.restore(whole);
            boolean padded = size % 2 == 0 && size > LogReader.HEADER_BYTES;
            Files.write(server.log(FIRST), Arrays.copyOf(Arrays.copyOf(log, size), padded ? log.length : size));

            assertThat(Zxids.counter(script.verify(server.load()))).isEqualTo(recordsWithin(offsets, size));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void anyUnwrittenSectorsOfTheTailAreTrimmedSoThatStockCanReadOn(long seed) throws IOException {
        Script history = new Script(seed);
        Random random = new Random(seed);
        server.writeAsStock(history.next(60));
        int[] offsets = Fixture.offsets(history.entries());
        Map<Path, ByteBuffer> whole = server.files();

        for (int trial = 0; trial < 25; trial++) {
            server.restore(whole);
            int synced = random.nextInt(60);
            int syncedBytes = synced == 0 ? 0 : offsets[synced];
            Fixture.edit(server.log(FIRST), bytes -> {
                for (int end = SECTOR_BYTES; end <= bytes.length; end += SECTOR_BYTES) {
                    if (end > syncedBytes && random.nextInt(4) == 0) {
                        Arrays.fill(bytes, Math.max(end - SECTOR_BYTES, syncedBytes), end, (byte) 0);
                    }
                }
            });
            SyncPoint.write(server.dirs, synced == 0 ? 0 : Zxids.of(1, synced));

            Tree tree = server.load();

            assertThat(Zxids.counter(history.verify(tree))).isGreaterThanOrEqualTo(synced);
            assertThat(server.loadAsStock()).isEqualTo(Script.describe(tree));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 4})
    void unwrittenSectorThatEndsInTheNextRecordsLeadingZerosIsTrimmed(int overlap) throws IOException {
        LogEntry first = Script.create(FIRST, "/a", new byte[1]);
        int emptyEnd = Fixture.offsets(List.of(first, Script.create(FIRST + 1, "/b", new byte[0])))[2];
        byte[] data = new byte[2 * SECTOR_BYTES - overlap - emptyEnd];
        Arrays.fill(data, (byte) 1);
        server.writeAsStock(
                List.of(first, Script.create(FIRST + 1, "/b", data), Script.create(FIRST + 2, "/c", new byte[0])));
        Fixture.edit(server.log(FIRST), bytes -> Arrays.fill(bytes, SECTOR_BYTES, 2 * SECTOR_BYTES, (byte) 0));

        assertThat(server.load().lastProcessedZxid).isEqualTo(FIRST);
    }

    @Test
    void aFlippedBitInAnyFileIsRefusedOrHarmless() throws IOException {
        server.write(script, 3, 2);
        server.write(script.nextEpoch(), 2);
        Map<Path, ByteBuffer> whole = server.files();
        Random random = new Random(4);
        int refused = 0;

        for (Path name : whole.keySet()) {
            for (int at = 0; at < whole.get(name).capacity(); at += 1 + random.nextInt(7)) {
                server.restore(whole);
                int index = at;
                Fixture.edit(server.root.resolve(name), bytes -> bytes[index] ^= (byte) (1 << random.nextInt(8)));
                try {
                    assertThat(script.verify(server.load())).as("%s at %d", name, at).isEqualTo(script.lastZxid());
                } catch (DamagedDataException expected) {
                    refused++;
                }
            }
        }
        assertThat(refused).isGreaterThan(20);
    }

    @Test
    void eachFlippedBitInTheLengthOfAMiddleRecordIsRefusedEvenInStocksLog() throws IOException {
        server.writeAsStock(script.next(40));
        int offset = Fixture.offsets(script.entries())[20];
        Map<Path, ByteBuffer> whole = server.files();

        for (int bit = 0; bit < Integer.SIZE; bit++) {
            server.restore(whole);
            int at = offset + Long.BYTES + bit / Byte.SIZE;
            byte mask = (byte) (1 << bit % Byte.SIZE);
            Fixture.edit(server.log(FIRST), bytes -> bytes[at] ^= mask);

            assertRefused(server.log(FIRST) + " at offset " + offset);
        }
    }

    @Test
    void whatLooksTornIsRefusedBelowTheSyncPoint() throws IOException {
        server.write(script, 40);
        Fixture.edit(server.log(FIRST), bytes -> Arrays.fill(bytes, SECTOR_BYTES, bytes.length, (byte) 0));

        assertRefused("shows that it reached " + Zxids.hex(script.lastZxid()));
    }

    @Test
    void missingNewestLogIsRefused() throws IOException {
        server.write(script, 5, 5);
        Files.delete(server.log(FIRST + 5));

        assertRefused("history ends at 0x100000005");
    }

    @Test
    void missingEndOfAnEpochIsRefused() throws IOException {
        server.write(script, 5);
        server.write(script, 5);
        server.write(script.nextEpoch(), 5);
        Files.delete(server.log(FIRST + 5));

        assertRefused("are missing");
    }

    @Test
    void gapInStocksLogsIsRefused() throws IOException {
        server.writeAsStock(script.next(5));
        script.next(5);
        server.writeAsStock(script.next(5));

        assertRefused("between 0x100000005 and 0x10000000b are missing");
    }

    @Test
    void logMakesUpForUnreadableSnapshots() throws IOException {
        server.write(script, 5, 5, 5);
        for (Path snapshot : server.dirs.list(DataDirs.SNAPSHOT).values()) {
            Fixture.zero(snapshot);
        }

        assertThat(script.verify(server.load())).isEqualTo(script.lastZxid());
    }

    @Test
    void zeroedSnapshotsWithTheFirstLogPurgedAreRefused() throws IOException {
        script.next(10);
        Files.write(server.snapshot(script.lastZxid()), new byte[100]);
        server.writeAsStock(script.nextEpoch().next(1));

        assertRefused("snapshot");
    }

    @Test
    void compressedSnapshotIsNotOverlooked() throws IOException {
        Path compressed = Files.createFile(server.dirs.snapshots().resolve("snapshot.400000009.gz"));
        server.writeAsStock(List.of(Script.create(Zxids.of(5, 1), "/top", new byte[0])));

        assertRefused(compressed + " at offset 0");
    }

    @Test
    void logThatLacksItsBeginningIsRefusedWhenNoSnapshotIsLeft() throws IOException {
        server.writeAsStock(List.of(Script.create(Zxids.of(5, 1), "/purged/child", new byte[0])));

        assertRefused("no earlier one created");
    }

    @Test
    void emptySnapshotThatStockTookFromALeaderIsRefusedSinceTheLogHasAHoleBelowIt() throws IOException {
        server.write(script, 5);
        script.next(5);
        Files.createFile(server.snapshot(Zxids.of(2, 0)));
        server.writeAsStock(script.nextEpoch().next(5));

        assertRefused(server.snapshot(Zxids.of(2, 0)) + " at offset 0");
    }

    private static long recordsWithin(int[] offsets, int size) {
        return Arrays.stream(offsets).skip(1).filter(end -> end <= size).count();
    }

    private void assertRefused(String cause) throws IOException {
        Map<Path, ByteBuffer> before = server.files();
        assertThatThrownBy(server::load).isInstanceOf(DamagedDataException.class)
                .hasMessageContainingAll(cause, server.root.toString(), " at offset ", "aside and start it again");
        assertThat(server.files()).isEqualTo(before);
    }
}
