package orca.scenarios.levels;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import orca.cad.Zxids;
import orca.client.Consistency;
import orca.client.OrcaClient;
import orca.client.OrcaException;
import orca.client.Read;
import orca.client.ReadResult;
import orca.client.Write;
import orca.client.WriteResult;
import orca.faults.ensemble.Distribution;
import orca.faults.ensemble.Ensemble;
import orca.faults.measure.WireSession;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.proto.ExistsRequest;
import org.apache.zookeeper.proto.RequestHeader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The client's surface, against one server. */
class ClientIT {
    private static final byte[] DATA = "data".getBytes(UTF_8);
    private static final int ENVELOPE = 0x4f52;
    private static Ensemble ensemble;

    @BeforeAll
    static void start() {
        ensemble = Ensemble.builder().voters(1).config("orca.mode", "orca").config("orca.flushMs", "60000").start();
    }

    @AfterAll
    static void stop() {
        ensemble.close();
    }

    @Test
    void writeIsDurableAtOnceOnlyIfItAsks() throws Exception {
        try (var client = under("/durability")) {
            WriteResult early = client.write(Write.setData("/", DATA));
            WriteResult durable = client.write(Write.setData("/", DATA).durably());

            assertThat(early.durable()).isFalse();
            assertThat(durable.durable()).isTrue();
            assertThat(durable.version()).isEqualTo(durable.nodes().get(0).stat().getMzxid());
            assertThat(durable.holders()).hasSize(1);
            assertThat(durableIndex()).isGreaterThanOrEqualTo(durable.version());
        }
    }

    @Test
    void evenAnEventualReadOrATokenMakesWhatItShowsDurable() throws Exception {
        try (var client = under("/reveal")) {
            long read = client.write(Write.setData("/", DATA)).version();
            assertThat(durableIndex()).isLessThan(read);
            assertThat(client.read(Read.data("/").at(Consistency.EVENTUAL)).version()).isEqualTo(read);
            assertThat(durableIndex()).isEqualTo(read);

            long exported = client.write(Write.setData("/", DATA)).version();
            client.token();
            assertThat(durableIndex()).isEqualTo(exported);
        }
    }

    @Test
    void pathsGoInAndComeOutWithoutTheChroot() throws Exception {
        try (var client = under("/chroot"); var outside = OrcaClient.connect(ensemble.connectString())) {
            WriteResult result = client.write(Write.multi(Write.create("/a", DATA), Write.check("/a", 0),
                    Write.create("/", DATA, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_SEQUENTIAL)));

            assertThat(result.nodes()).extracting(WriteResult.Node::path).containsExactly("/a", "/a", "/0000000001");
            assertThat(outside.read(Read.children("/chroot")).value()).containsOnly("a", "0000000001");
            client.write(Write.delete("/a"));
            assertThat(client.read(Read.exists("/a")).value()).isFalse();
            assertThatThrownBy(() -> client.read(Read.data("/a"))).hasMessageEndingWith("NoNode for /a");
            assertThatThrownBy(() -> client.write(Write.multi(Write.create("/b", DATA), Write.setData("/", DATA, 7),
                    Write.delete("/b")))).hasMessageEndingWith("BadVersion for /");
            assertThat(client.read(Read.exists("/b")).value()).isFalse();
        }
    }

    @Test
    void aclsBindEveryLevel() throws Exception {
        try (var stranger = under("/acl"); var owner = OrcaClient.builder(ensemble.connectString() + "/acl")
                .auth("digest", "user:secret".getBytes(UTF_8)).connect()) {
            owner.write(Write.create("/own", DATA, Ids.CREATOR_ALL_ACL, CreateMode.PERSISTENT));

            for (String name : List.of("ensemble", "linearizable", "causal", "monotonic", "read-your-writes",
                    "eventual", "bounded:10")) {
                Read<byte[]> read = Read.data("/own").at(Consistency.parse(name));
                assertThat(owner.read(read).value()).isEqualTo(DATA);
                assertThatThrownBy(() -> stranger.read(read)).isInstanceOf(KeeperException.NoAuthException.class);
            }
            assertThatThrownBy(() -> stranger.write(Write.setData("/own", DATA).durably()))
                    .isInstanceOf(KeeperException.NoAuthException.class);
            long opened = owner.write(Write.setAcl("/own", Ids.READ_ACL_UNSAFE, 0)).version();
            ReadResult<List<ACL>> acl = stranger.read(Read.acl("/own"));
            assertThat(acl.value()).isEqualTo(Ids.READ_ACL_UNSAFE);
            assertThat(acl.version()).as("a Stat has no zxid for an ACL").isGreaterThanOrEqualTo(opened);
        }
    }

    @Test
    void pipelinedWritesTakeEffectInOrder() throws Exception {
        try (var client = under("/order")) {
            var writes = IntStream.range(0, 500)
                    .mapToObj(version -> client.writeAsync(Write.setData("/", DATA, version))).toList();

            assertThat(writes.stream().map(write -> write.join().version())).isSorted();
        }
    }

    @Test
    void mistakesAreNamedAndLeaveTheClientUsable() throws Exception {
        try (var client = under("/mistakes")) {
            assertThatThrownBy(() -> client.write(Write.setData("/", new byte[1 << 20])))
                    .isInstanceOf(IllegalArgumentException.class).hasMessageContaining("jute.maxbuffer");
            assertThatThrownBy(() -> Write.create("/e", DATA, Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL))
                    .hasMessageContaining("needs a ZooKeeper handle");
            assertThatThrownBy(() -> client.resume("nonsense")).hasMessageContaining("not a token");
            await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> assertThat(client.readAsync(Read.data("/"))
                    .thenApply(done -> catchThrowable(() -> client.read(Read.data("/")))).join())
                    .hasMessageContaining("use the Async form"));

            assertThat(client.read(Read.exists("/")).value()).isTrue();
        }
        assertThatThrownBy(() -> OrcaClient.builder(ensemble.connectString()).auth("nonsense", DATA).connect())
                .isInstanceOf(IOException.class).hasMessageContaining("credentials");
    }

    @Test
    void serverAnswersAnEnvelopeThatItCannotHonourAndGoesOn() throws Exception {
        long epoch = Zxids.epoch(durableIndex());
        try (var session = new WireSession(ensemble.server(1))) {
            session.send(new RequestHeader(1, ENVELOPE));
            assertThat(session.reply().getErr()).as("cut short").isEqualTo(Code.UNIMPLEMENTED.intValue());

            assertThat(ask(session, OpCode.createSession, epoch, 0, -1)).isEqualTo(Code.UNIMPLEMENTED.intValue());
            assertThat(ask(session, ENVELOPE, epoch, 0, -1)).isEqualTo(Code.UNIMPLEMENTED.intValue());
            assertThat(ask(session, OpCode.exists, epoch, 0, -2)).isEqualTo(Code.BADARGUMENTS.intValue());
            assertThat(ask(session, OpCode.exists, epoch, Long.MAX_VALUE, -1)).as("behind").isEqualTo(-0x4f01);
            assertThat(ask(session, OpCode.delete, epoch + 1, 0, -1)).as("other epoch").isEqualTo(-0x4f02);
            assertThat(ask(session, OpCode.exists, epoch, 0, Long.MAX_VALUE - 1)).isZero();
        }
    }

    @Test
    void closedClientFailsAtOnce() throws Exception {
        OrcaClient client = under("/closed");
        client.close();

        assertThatThrownBy(() -> client.read(Read.data("/"))).hasMessageContaining("was closed");
    }

    @ParameterizedTest
    @CsvSource({"classic, yes, bounded:100, classic mode", "classic, no, monotonic, forceSync=no",
        "weak, yes, read-your-writes, weak mode"})
    void levelThatAModeCannotGiveIsAnErrorAndSoIsAForeignToken(String mode, String forceSync, String level,
            String cause) throws Exception {
        try (var other = Ensemble.builder().voters(1).config("orca.mode", mode).config("forceSync", forceSync).start();
                var client = OrcaClient.builder(other.connectString()).timeout(Duration.ofSeconds(60)).connect()) {
            assertThatThrownBy(() -> client.read(Read.data("/").at(Consistency.parse(level))))
                    .isInstanceOf(OrcaException.class).hasMessageContainingAll(level, cause);
            Write durable = Write.create("/a", DATA).durably();
            if (forceSync.equals("no")) {
                assertThatThrownBy(() -> client.write(durable)).hasMessageContaining(cause);
            } else {
                assertThat(client.write(durable).durable()).isTrue();
            }
            if (mode.equals("weak")) {
                IntStream.range(0, 2_000).forEach(i -> client.writeAsync(Write.setData("/a", DATA)));
                client.write(Write.setData("/a", DATA));
                try (var home = under("/foreign")) {
                    assertThatThrownBy(() -> home.resume(client.token())).hasMessageContaining("another ensemble");
                    assertThat(home.read(Read.exists("/").at(Consistency.CAUSAL)).value()).isTrue();
                }
            }
        }
    }

    @Test
    void stockServerFailsTheConnect() {
        try (var stock = Ensemble.builder().voters(1).distribution(Distribution.STOCK_3_4).start()) {
            assertThatThrownBy(() -> OrcaClient.connect(stock.connectString())).isInstanceOf(IOException.class)
                    .hasMessageContainingAll(stock.connectString(), "it is stock ZooKeeper");
        }
    }

    private static OrcaClient under(String chroot) throws Exception {
        OrcaClient client = OrcaClient.connect(ensemble.connectString() + chroot);
        client.write(Write.create("/", new byte[0]).durably());
        return client;
    }

    private static int ask(WireSession session, int type, long epoch, long minIndex, long maxAgeNanos)
            throws IOException {
        byte[] body = WireSession.serialize(new ExistsRequest("/", false));
        session.send(ByteBuffer.allocate(37 + body.length).putInt(1).putInt(ENVELOPE).putInt(type).putLong(epoch)
                .putLong(minIndex).putLong(maxAgeNanos).put((byte) 1).put(body).array());
        return session.reply().getErr();
    }

    private static long durableIndex() {
        return ensemble.server(1).mntr().number("zk_orca_durable_index").orElseThrow();
    }
}
