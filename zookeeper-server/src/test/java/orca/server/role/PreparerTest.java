package orca.server.role;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import orca.server.storage.LogEntry;
import orca.server.storage.Tree;
import orca.server.wire.Change;
import orca.server.wire.Mutations;
import orca.server.wire.Write;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.txn.ErrorTxn;
import org.junit.jupiter.api.Test;

class PreparerTest {
    private static final List<String> PATHS = List.of("/a", "/b", "/a/x", "/a/y", "/a/x/1", "/", "/zookeeper/quota/a",
            "/zookeeper/quota/a/zookeeper_limits", "/zookeeper/quota/a/zookeeper_stats");
    private static final List<Id> IDENTITIES = List.of(new Id("ip", "127.0.0.1"));

    /** A leader whose transactions are applied when the test says so. */
    private static final class Leader {
        private final Tree tree = new Tree();
        private final SessionTable sessions = new SessionTable(Map.of(), () -> 0);
        private final Preparer preparer = new Preparer(tree, sessions, 0, () -> true);
        private final Queue<LogEntry> unapplied = new ArrayDeque<>();

        LogEntry prepare(Write write) {
            LogEntry entry = preparer.prepare(write, this);
            unapplied.add(entry);
            return entry;
        }

        /** Applies what a follower would read, and checks that a write which passed its checks takes effect. */
        void applyAllBut(int remaining) throws IOException {
            while (unapplied.size() > remaining) {
                LogEntry entry = LogEntry.parse(unapplied.remove().bytes());
                DataTree.ProcessTxnResult result = tree.processTxn(entry.header(), entry.body());
                if (!entry.isFailure()) {
                    assertThat(result.multiResult == null ? List.of(result) : result.multiResult)
                            .allMatch(part -> part.err == 0);
                }
            }
        }
    }

    @Property(tries = 50, seed = "1")
    void transactionsDoNotDependOnHowManyArePending(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Leader prompt = new Leader();
        Leader lagging = new Leader();
        long session = 0;
        for (int i = 0; i < 500; i++) {
            Write write = i % 25 == 0 ? Write.of(++session, new Change.OpenSession(1000))
                    : i % 25 == 24 ? Write.of(session, new Change.CloseSession()) : randomWrite(session, random);
            LogEntry expected = prompt.prepare(write);
            LogEntry actual = lagging.prepare(write);

            assertThat(actual.header().getType()).isEqualTo(expected.header().getType());
            assertThat(body(actual)).isEqualTo(body(expected));
            prompt.applyAllBut(0);
            lagging.applyAllBut(random.nextInt(60));
        }
    }

    @Test
    void mutatedRequestIsRefusedOrAppliesCleanly() throws IOException {
        Random random = new Random(Mutations.SEED);
        Leader leader = opened();
        int malformed = 0;
        int applied = 0;
        for (int i = 0; i < Mutations.ROUNDS; i++) {
            Write valid = randomWrite(1, random);
            Write write = Write.read(1, i, valid.type(), ByteBuffer.wrap(Mutations.of(bytes(valid), random)),
                    IDENTITIES);
            Write forwarded = Write.read(1, i, write.type(), ByteBuffer.wrap(bytes(write)), IDENTITIES);
            assertThat(bytes(forwarded)).isEqualTo(bytes(write));

            LogEntry entry = leader.prepare(forwarded);
            leader.applyAllBut(0);

            assertThat(entry.header().getType()).isIn(write.type(), OpCode.error);
            malformed += write.changes() == null ? 1 : 0;
            applied += entry.isFailure() ? 0 : 1;
            leader = i % 200 == 0 ? opened() : leader;
        }
        assertThat(List.of(malformed, applied)).allMatch(count -> count > Mutations.ROUNDS / 20);
    }

    @Test
    void mutatedTransactionIsParsedOrRefusedByName() {
        Random random = new Random(Mutations.SEED);
        Leader leader = opened();
        int refused = 0;
        for (int i = 0; i < Mutations.ROUNDS; i++) {
            byte[] record = Mutations.of(leader.preparer.prepare(randomWrite(1, random), leader).bytes(), random);
            try {
                assertThat(LogEntry.parse(record).zxid()).isEqualTo(LogEntry.zxidOf(record));
            } catch (IOException e) {
                assertThat(e).hasMessageStartingWith("Malformed transaction");
                refused++;
            }
        }
        assertThat(refused).isBetween(Mutations.ROUNDS / 20, Mutations.ROUNDS - 1);
    }

    @Test
    void writeFromTheServerThatASessionHasLeftIsRefusedWhole() {
        Leader leader = opened();
        assertThat(leader.sessions.resume(1, 1000, "another server", false)).isTrue();

        LogEntry entry = leader.prepare(new Write(1, 1, true, List.of(new Change.Check("/", -1)), IDENTITIES));

        assertThat(entry.body()).isEqualTo(new ErrorTxn(Code.SESSIONMOVED.intValue()));
    }

    @Test
    void containerIsNotReapedUnderAPendingChild() throws IOException {
        Leader leader = opened();
        leader.prepare(Write.of(1, new Change.Create("/box", null, Ids.OPEN_ACL_UNSAFE, 4, -1, true)));
        leader.applyAllBut(0);
        leader.prepare(Write.of(1, new Change.Create("/box/item", null, Ids.OPEN_ACL_UNSAFE, 0, -1, false)));

        assertThat(leader.preparer.reap("/box")).isNull();
    }

    private static Leader opened() {
        Leader leader = new Leader();
        leader.prepare(Write.of(1, new Change.OpenSession(1000)));
        return leader;
    }

    private static Write randomWrite(long session, Random random) {
        boolean multi = random.nextInt(4) == 0;
        return new Write(session, 1, multi,
                Stream.generate(() -> randomChange(random, multi)).limit(multi ? random.nextInt(4) : 1).toList(),
                IDENTITIES);
    }

    private static Change randomChange(Random random, boolean inMulti) {
        String path = PATHS.get(random.nextInt(PATHS.size()));
        int version = Math.max(-1, random.nextInt(6) - 4);
        List<ACL> acl = random.nextInt(30) == 0 && path.length() > 2 ? Ids.READ_ACL_UNSAFE : Ids.OPEN_ACL_UNSAFE;
        return switch (random.nextInt(8)) {
            case 0, 1 -> new Change.Delete(path, version);
            case 2 -> new Change.SetData(path, new byte[random.nextInt(9)], version);
            case 3 -> inMulti ? new Change.Check(path, version) : new Change.SetAcl(path, acl, version);
            default -> new Change.Create(path, null, acl, List.of(0, 0, 0, 1, 3, 4).get(random.nextInt(6)), -1, false);
        };
    }

    private static byte[] bytes(Write write) {
        ByteBuf out = Unpooled.buffer();
        write.writeBody(out);
        return ByteBufUtil.getBytes(out);
    }

    /** Without the header, which has the time. */
    private static byte[] body(LogEntry entry) {
        return Arrays.copyOfRange(entry.bytes(), 32, entry.bytes().length);
    }
}
