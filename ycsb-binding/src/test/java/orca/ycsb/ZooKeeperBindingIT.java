package orca.ycsb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Vector;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import site.ycsb.ByteIterator;
import site.ycsb.DBException;
import site.ycsb.Status;
import site.ycsb.StringByteIterator;

class ZooKeeperBindingIT {
    private static final String TABLE = "usertable";

    private final Properties properties = new Properties();
    private final List<ZooKeeperBinding> bindings = new ArrayList<>();
    private EmbeddedServer server;

    @BeforeEach
    void startServer(@TempDir Path directory) throws Exception {
        server = EmbeddedServer.start(directory);
        properties.setProperty(ZooKeeperBinding.CONNECT_STRING, server.address() + "/deep/chroot");
        properties.setProperty("fieldcount", "2");
    }

    @AfterEach
    void stopServer() {
        bindings.forEach(ZooKeeperBinding::cleanup);
        server.close();
    }

    @Test
    void recordLivesUnderTheChrootFromInsertToDelete() throws DBException {
        ZooKeeperBinding binding = connect();

        assertThat(binding.insert(TABLE, "key", fields("a", "b"))).isEqualTo(Status.OK);
        assertThat(server.childrenOf("/deep/chroot")).isOne();
        assertThat(read(binding)).isEqualTo(Map.of("field0", "a", "field1", "b"));
        assertThat(binding.delete(TABLE, "key")).isEqualTo(Status.OK);
        assertThat(server.childrenOf("/deep/chroot")).isZero();
    }

    @Test
    void aLevelIsRefusedAtOnceByStockZooKeeper() {
        properties.setProperty(ZooKeeperBinding.CONSISTENCY, "eventual");

        assertThatThrownBy(this::connect).isInstanceOf(DBException.class)
                .hasMessageContainingAll(server.address(), "it is stock ZooKeeper");
    }

    @Test
    void secondInsertReplacesTheRecord() throws DBException {
        connect().insert(TABLE, "key", fields("a", "b"));

        assertThat(connect().insert(TABLE, "key", fields("c", "d"))).isEqualTo(Status.OK);
        assertThat(read(connect())).containsEntry("field0", "c");
    }

    @Test
    void updateOfEveryFieldIsOneRequest() throws DBException {
        ZooKeeperBinding binding = connect();
        binding.insert(TABLE, "key", fields("a", "b"));
        long before = server.requestsReceived();

        assertThat(binding.update(TABLE, "key", fields("c", "d"))).isEqualTo(Status.OK);

        assertThat(server.requestsReceived() - before).isOne();
        assertThat(read(binding)).isEqualTo(Map.of("field0", "c", "field1", "d"));
    }

    @Test
    void concurrentUpdatesOfDifferentFieldsKeepEachOther() throws DBException {
        ZooKeeperBinding first = connect();
        ZooKeeperBinding second = connect();
        first.insert(TABLE, "key", fields("", ""));

        var other = CompletableFuture.runAsync(() -> countIn("field1", second));
        countIn("field0", first);
        other.join();

        assertThat(read(first)).isEqualTo(Map.of("field0", "100", "field1", "100"));
    }

    @Test
    void missingKeyIsNotFound() throws DBException {
        ZooKeeperBinding binding = connect();

        assertThat(List.of(
                binding.read(TABLE, "key", null, new HashMap<>()),
                binding.update(TABLE, "key", fields("a", "b")),
                binding.update(TABLE, "key", Map.of("field0", new StringByteIterator("a"))),
                binding.delete(TABLE, "key"))).containsOnly(Status.NOT_FOUND);
    }

    @Test
    void keyThatCannotNameAZnodeIsABadRequest() throws DBException {
        ZooKeeperBinding binding = connect();

        assertThat(List.of("", "a/b", "..", "nul\0")).allSatisfy(key ->
                assertThat(binding.insert(TABLE, key, fields("a", "b"))).isEqualTo(Status.BAD_REQUEST));
        assertThat(binding.scan(TABLE, "key", 1, null, new Vector<>())).isEqualTo(Status.NOT_IMPLEMENTED);
    }

    @Test
    void failureCarriesZooKeepersNameForIt() throws DBException {
        ZooKeeperBinding binding = connect();
        binding.cleanup();

        assertThat(binding.delete(TABLE, "key").getName()).isEqualTo("SESSIONEXPIRED");
    }

    @Test
    void readsLeaveAWatchOnlyWhenAsked() throws DBException {
        connect().insert(TABLE, "key", fields("a", "b"));
        read(connect());
        assertThat(server.server().getZKDatabase().getDataTree().getWatchCount()).isZero();

        properties.setProperty(ZooKeeperBinding.WATCH_FLAG, "true");
        read(connect());
        assertThat(server.server().getZKDatabase().getDataTree().getWatchCount()).isOne();
    }

    @Test
    void pinnedThreadsSpreadEvenly(@TempDir Path directory) throws Exception {
        try (EmbeddedServer other = EmbeddedServer.start(directory)) {
            properties.setProperty(ZooKeeperBinding.CONNECT_STRING, server.address() + "," + other.address());
            properties.setProperty(ZooKeeperBinding.PIN_THREADS, "true");

            for (int thread = 0; thread < 8; thread++) {
                connect();
                assertThat(other.listener().getNumAliveConnections()).isEqualTo((thread + 1) / 2);
            }
            bindings.forEach(ZooKeeperBinding::cleanup);
        }
    }

    @Test
    void silentServerIsNamed() throws Exception {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + silent.getLocalPort();
            properties.setProperty(ZooKeeperBinding.CONNECT_STRING, address);
            properties.setProperty(ZooKeeperBinding.SESSION_TIMEOUT, "200");

            assertThatThrownBy(this::connect).isInstanceOf(DBException.class).hasMessageContaining(address);
        }
    }

    @Test
    void pipelinedCallsAreAnsweredInOrder() throws DBException {
        Pipeline pipeline = connect().pipeline();
        var outcomes = new CopyOnWriteArrayList<Status>();
        var result = new HashMap<String, ByteIterator>();

        pipeline.replace("key", fields("a", "b"), outcomes::add);
        pipeline.insert("key", fields("c", "d"), outcomes::add);
        pipeline.replace("key", fields("e", "f"), outcomes::add);
        pipeline.sync(outcomes::add);
        pipeline.read("key", result, outcomes::add);
        pipeline.delete("key", outcomes::add);
        pipeline.read("key", new HashMap<>(), outcomes::add);

        await().untilAsserted(() -> assertThat(outcomes).containsExactly(
                Status.NOT_FOUND, Status.OK, Status.OK, Status.OK, Status.OK, Status.OK, Status.NOT_FOUND));
        assertThat(StringByteIterator.getStringMap(result)).isEqualTo(Map.of("field0", "e", "field1", "f"));
    }

    @Test
    void pipelinedInsertReplacesToo() throws DBException {
        ZooKeeperBinding binding = connect();
        binding.insert(TABLE, "key", fields("a", "b"));
        var outcome = new CompletableFuture<Status>();

        binding.pipeline().insert("key", fields("c", "d"), outcome::complete);

        assertThat(outcome.join()).isEqualTo(Status.OK);
        assertThat(read(binding)).containsEntry("field0", "c");
    }

    private ZooKeeperBinding connect() throws DBException {
        var binding = new ZooKeeperBinding();
        bindings.add(binding);
        binding.setProperties(properties);
        binding.init();
        return binding;
    }

    private static void countIn(String field, ZooKeeperBinding binding) {
        for (int count = 1; count <= 100; count++) {
            String value = Integer.toString(count);
            binding.update(TABLE, "key", Map.of(field, new StringByteIterator(value)));
            assertThat(read(binding)).containsEntry(field, value);
        }
    }

    private static Map<String, String> read(ZooKeeperBinding binding) {
        var result = new HashMap<String, ByteIterator>();
        assertThat(binding.read(TABLE, "key", null, result)).isEqualTo(Status.OK);
        return StringByteIterator.getStringMap(result);
    }

    private static Map<String, ByteIterator> fields(String first, String second) {
        return StringByteIterator.getByteIteratorMap(Map.of("field0", first, "field1", second));
    }
}
