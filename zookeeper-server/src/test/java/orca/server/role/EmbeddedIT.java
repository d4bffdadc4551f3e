package orca.server.role;

import static org.apache.zookeeper.ZooDefs.Ids.OPEN_ACL_UNSAFE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.management.ObjectName;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.FourLetterWordMain;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.apache.zookeeper.server.persistence.FileSnap;
import org.apache.zookeeper.server.quorum.QuorumPeer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Servers inside the test's own JVM, started the way that programs embed ZooKeeper. */
@Timeout(120)
class EmbeddedIT {
    private static final int TICK_MILLIS = 2000;
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final List<ZooKeeper> clients = new ArrayList<>();
    @TempDir
    private Path directory;

    @AfterEach
    void nothingIsLeftBehind() throws Exception {
        for (ZooKeeper client : clients) {
            client.close();
        }
        await().untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet()).extracting(Thread::getName)
                .noneMatch(name -> name.startsWith("orca-") || name.startsWith("QuorumPeer")));
        assertThat(ManagementFactory.getPlatformMBeanServer()
                .queryNames(new ObjectName("org.apache.ZooKeeperService:*"), null)).isEmpty();
    }

    @Test
    void theServerThatAProgramHoldsIsTheLiveOne() throws Exception {
        ServerCnxnFactory factory = factory();
        ZooKeeperServer server = standalone(factory);
        ZooKeeper client = connect(factory);
        client.create("/held", new byte[0], OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);

        assertThat(factory).isInstanceOf(Node.class);
        assertThat(server.isRunning()).isTrue();
        assertThat(server.getZxid()).isEqualTo(client.exists("/held", false).getCzxid());
        assertThat(server.serverStats().getPacketsReceived()).isPositive();
        assertThat(server.getZKDatabase().getNode("/held")).isNotNull();

        server.closeSession(client.getSessionId());
        await().until(() -> server.getZKDatabase().getNode("/held") == null);
        factory.shutdown();
        assertThat(server.isRunning()).isFalse();
    }

    @Test
    void aFactoryOutlivesItsServer() throws Exception {
        ServerCnxnFactory factory = factory();
        ZooKeeperServer first = standalone(factory);
        create(connect(factory), "/kept");
        first.shutdown();

        standalone(factory);
        assertThat(connect(factory).exists("/kept", false)).isNotNull();
        factory.shutdown();
    }

    @Test
    void aProgramsSnapshotWaitsForTheLogAndIsWhole() throws Exception {
        Map<String, String> slowFlush = Map.of("zookeeper.orca.mode", "orca", "zookeeper.orca.flushMs", "2000");
        slowFlush.forEach(System::setProperty);
        Node factory;
        try {
            factory = (Node) factory();
        } finally {
            slowFlush.keySet().forEach(System::clearProperty);
        }
        ZooKeeperServer server = standalone(factory);
        create(connect(factory), "/early");
        long zxid = server.getZxid();

        server.takeSnapshot();
        server.takeSnapshot();

        assertThat(factory.metrics()).containsEntry("orca_durable_index", zxid);
        DataTree saved = new DataTree();
        assertThat(new FileSnap(directory.resolve("version-2").toFile()).deserialize(saved, new HashMap<>()))
                .isEqualTo(zxid);
        assertThat(saved.getNode("/early")).isNotNull();
        factory.shutdown();
        assertThatThrownBy(server::takeSnapshot).hasMessageContaining("has stopped");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cons", "dump"})
    void wordThatNobodyWhitelistedShowsNoSessionId(String word) throws Exception {
        ServerCnxnFactory factory = factory();
        standalone(factory);
        ZooKeeper client = connect(factory);
        client.create("/0xff", new byte[0], OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);

        assertThat(FourLetterWordMain.send4LetterWord(LOOPBACK.getHostAddress(), factory.getLocalPort(), word))
                .contains(word.equals("cons") ? "sid=0x0," : "0x0:\n\t/0xff")
                .doesNotContain(Long.toHexString(client.getSessionId()));
        factory.shutdown();
    }

    @Test
    void aFailedLogStopsTheServerAndSparesTheProgram() throws Exception {
        ServerCnxnFactory factory = factory();
        ZooKeeperServer server = standalone(factory);
        Files.move(directory.resolve("version-2"), directory.resolve("elsewhere"));

        assertThatThrownBy(() -> create(connect(factory), "/lost"))
                .isInstanceOf(KeeperException.ConnectionLossException.class);
        factory.join();
        await().until(() -> !server.isRunning());
    }

    @Test
    void peersThatAProgramConstructsRunOrcasRoles() throws Exception {
        Map<Long, QuorumPeer.QuorumServer> view = new HashMap<>();
        for (long id = 1; id <= 3; id++) {
            view.put(id, new QuorumPeer.QuorumServer(id, LOOPBACK.getHostAddress(), freePort(), freePort(), null));
        }
        List<QuorumPeer> peers = new ArrayList<>();
        for (long id : view.keySet()) {
            Path own = directory.resolve(Long.toString(id));
            peers.add(new QuorumPeer(view, own.toFile(), own.toFile(), 3, id, TICK_MILLIS, 10, 5, factory()));
        }
        peers.forEach(QuorumPeer::start);
        await().forever().until(() -> peers.stream().map(peer -> ((Node) peer.getCnxnFactory()).metrics())
                .allMatch(metrics -> metrics.containsKey("orca_durable_index")));

        create(connect(peers.get(0).getCnxnFactory()), "/shared");
        await().until(() -> peers.stream()
                .allMatch(peer -> peer.getActiveServer().getZKDatabase().getNode("/shared") != null));
        peers.forEach(QuorumPeer::shutdown);
    }

    private static ServerCnxnFactory factory() throws IOException {
        return ServerCnxnFactory.createFactory(new InetSocketAddress(LOOPBACK, 0), 0);
    }

    private ZooKeeperServer standalone(ServerCnxnFactory factory) throws IOException, InterruptedException {
        ZooKeeperServer server = new ZooKeeperServer(directory.toFile(), directory.toFile(), TICK_MILLIS);
        factory.startup(server);
        return server;
    }

    private ZooKeeper connect(ServerCnxnFactory factory) throws IOException {
        ZooKeeper client =
                new ZooKeeper(LOOPBACK.getHostAddress() + ":" + factory.getLocalPort(), 30_000, event -> { });
        clients.add(client);
        return client;
    }

    private static void create(ZooKeeper client, String path) throws KeeperException, InterruptedException {
        client.create(path, new byte[0], OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, LOOPBACK)) {
            return socket.getLocalPort();
        }
    }
}
