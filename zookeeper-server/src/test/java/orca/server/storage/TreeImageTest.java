package orca.server.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.data.StatPersisted;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.txn.DeleteTxn;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TreeImageTest {
    private final Tree tree = new Tree();

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10})
    void imageWrittenBetweenChangesIsTheTreeAtItsZxid(long seed) throws IOException {
        Script script = new Script(seed);
        Random random = new Random(seed);
        apply(script.next(80));
        ByteArrayOutputStream out = new ByteArrayOutputStream() {
            @Override
            public void write(byte[] bytes, int from, int length) {
                super.write(bytes, from, length);
                apply(script.next(random.nextInt(3) / 2));
            }
        };

        try (TreeImage image = TreeImage.take(tree)) {
            image.writeTo(out);

            assertThat(script.verify(read(out, image))).isLessThan(script.verify(tree));
        }
    }

    @Test
    void aclIdThatAFuzzySnapshotDoesNotDefineIsNotGivenToAnotherAcl() throws Exception {
        tree.addDataNode("/fuzzy", new DataNode(null, new byte[0], 3L, new StatPersisted()));
        tree.getNode("/").addChild("fuzzy");
        Tree loaded = copy(TreeImage.take(tree));

        for (int i = 0; i < 5; i++) {
            loaded.createNode("/n" + i, null, List.of(new ACL(Perms.ALL, new Id("digest", "user" + i))), 0, -1, 1, 1);
        }

        assertThatThrownBy(() -> loaded.getACL(loaded.getNode("/fuzzy"))).hasMessageContaining("acls for 3");
    }

    @Test
    void imagesWrittenByOtherThreadsDuringChangesAreExact() throws IOException {
        Script script = new Script(11);
        List<CompletableFuture<Tree>> copies = new ArrayList<>();
        for (LogEntry entry : script.next(300)) {
            apply(List.of(entry));
            TreeImage image = TreeImage.take(tree);
            copies.add(CompletableFuture.supplyAsync(() -> copy(image)));
        }

        copies.forEach(copy -> script.verify(copy.join()));
    }

    @Test
    @Timeout(60)
    void stalledReaderHoldsNoLockThatAWriteNeeds() {
        Script script = new Script(12);
        apply(script.next(20));
        OutputStream stalledAtEveryByte = new OutputStream() {
            private int bytes;

            @Override
            public void write(int value) {
                if (bytes++ % 8 == 0) {
                    assertThat(CompletableFuture.runAsync(() -> apply(script.next(1))))
                            .succeedsWithin(Duration.ofSeconds(30));
                }
            }
        };

        try (TreeImage image = TreeImage.take(tree)) {
            assertThat(catchThrowable(() -> image.writeTo(stalledAtEveryByte))).isNull();
        }
    }

    @Test
    void stalledImageKeepsNoNodeThatCameAfterIt() {
        try (TreeImage image = TreeImage.take(tree)) {
            WeakReference<byte[]> value = createAndDelete();

            Fixture.soon().atMost(Duration.ofSeconds(10)).until(() -> {
                System.gc();
                return value.get() == null;
            });
            assertThat(copy(image).getNode("/queued")).isNull();
        }
    }

    private WeakReference<byte[]> createAndDelete() {
        byte[] value = new byte[1000];
        apply(List.of(Script.create(1, "/queued", value), Script.entry(1, 2, OpCode.delete, new DeleteTxn("/queued"))));
        return new WeakReference<>(value);
    }

    private void apply(List<LogEntry> entries) {
        entries.forEach(entry -> tree.processTxn(entry.header(), entry.body()));
    }

    private static Tree copy(TreeImage image) {
        try (image) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            image.writeTo(out);
            return read(out, image);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Tree read(ByteArrayOutputStream written, TreeImage image) throws IOException {
        return SnapshotFiles.readBody(Fixture.archive(written.toByteArray()), image.zxid());
    }
}
