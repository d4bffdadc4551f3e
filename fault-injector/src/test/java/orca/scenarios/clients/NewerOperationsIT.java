package orca.scenarios.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.admin.ZooKeeperAdmin;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What clients of 3.5 and later can do that takes time, a restart or a raw socket to see. */
class NewerOperationsIT {
    private static Ensemble ensemble;
    private static ZooKeeperAdmin client;

    @BeforeAll
    static void start() throws IOException {
        ensemble = Ensemble.builder().config("orca.mode", "orca").config("extendedTypesEnabled", "true")
                .config("maxSessionTimeout", "30000").jvmOptions(List.of("-Xmx256m", "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1", "-Dznode.container.checkIntervalMs=100")).start();
        client = Clients.connect(ensemble.connectString());
    }

    @AfterAll
    static void stop() throws InterruptedException {
        try {
            client.close();
        } finally {
            ensemble.close();
        }
    }

    @Test
    void containerGoesWithItsLastChildAndTtlNodeWithItsTime() throws Exception {
        Clients.create(client, "/unused", CreateMode.CONTAINER);
        Clients.create(client, "/box", CreateMode.CONTAINER);
        Clients.create(client, "/box/item", CreateMode.PERSISTENT);
        client.create("/lasting", null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_WITH_TTL, null, 3_600_000);
        client.create("/brief", null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_WITH_TTL, null, 1);

        await().atMost(Clients.PATIENCE).until(() -> client.exists("/brief", false) == null);
        assertThat(client.getChildren("/", false)).contains("unused", "box", "lasting");

        client.delete("/box/item", -1);
        await().atMost(Clients.PATIENCE).until(() -> client.exists("/box", false) == null);
        assertThat(client.getChildren("/", false)).contains("unused", "lasting");
    }

    @Test
    void persistentWatchesOutliveTheEnsemblesRestart() throws Exception {
        List<String> events = new CopyOnWriteArrayList<>();
        Watcher watcher = event -> {
            if (event.getType() != EventType.None) {
                events.add(event.getType() + " " + event.getPath());
            }
        };
        Clients.create(client, "/deep", CreateMode.PERSISTENT);
        Clients.create(client, "/flat", CreateMode.PERSISTENT);
        client.addWatch("/deep", watcher, AddWatchMode.PERSISTENT_RECURSIVE);
        client.addWatch("/flat", watcher, AddWatchMode.PERSISTENT);

        ensemble.stopAll();
        ensemble.startAll();
        ensemble.awaitServing();
        await().atMost(Clients.PATIENCE).ignoreExceptions().until(() -> client.exists("/deep", false) != null);
        Clients.create(client, "/deep/a", CreateMode.PERSISTENT);
        Clients.create(client, "/flat/a", CreateMode.PERSISTENT);
        Clients.settle(client);

        assertThat(events).containsExactly("NodeCreated /deep/a", "NodeChildrenChanged /flat");
    }

    @Test
    void membershipCanBeReadButNotChanged() throws Exception {
        assertThat(new String(client.getConfig(false, new Stat()), UTF_8)).contains("server.1=", "server.3=");
        assertThatThrownBy(() -> client.reconfigure(null, "3", null, -1, null))
                .isInstanceOf(KeeperException.ReconfigDisabledException.class);
        assertThatThrownBy(() -> client.setData(ZooDefs.CONFIG_NODE, null, -1))
                .isInstanceOf(KeeperException.NoAuthException.class);
    }

    @Test
    void epochRecordCanBeReadButNotChanged() throws Exception {
        assertThat(new String(client.getData("/zookeeper/orca", false, null), UTF_8)).contains("mode=orca");
        assertThatThrownBy(() -> client.delete("/zookeeper/orca", -1))
                .isInstanceOf(KeeperException.NoAuthException.class);
    }

    @Test
    void malformedQuotaNodesStopNoServer() throws Exception {
        Clients.create(client, "/zookeeper/quota/zookeeper_limits", CreateMode.PERSISTENT);
        Clients.create(client, "/zookeeper/zookeeper_limits", CreateMode.PERSISTENT);
        client.delete("/zookeeper/zookeeper_limits", -1);
        for (String path : List.of("/q", "/zookeeper/quota/q", "/zookeeper/quota/q/zookeeper_limits",
                "/zookeeper/quota/q/zookeeper_stats", "/q/counted")) {
            Clients.create(client, path, CreateMode.PERSISTENT);
        }
        Clients.settle(client);

        assertThat(client.getChildren("/q", false)).containsExactly("counted");
        assertThat(ensemble.servers()).allMatch(Server::isRunning);
    }

    @ParameterizedTest
    @CsvSource({"999,-6", "-10,-6", "20,-6", "1,-5", "5,-5", "14,-5", "4,-5", "3,-5", "22,-5", "105,-5"})
    void unknownOrTruncatedRequestGetsAnErrorAndKeepsItsConnection(int type, int error) throws IOException {
        try (RawSession session = new RawSession(ensemble.followers().get(0))) {
            assertThat(session.request(type, new byte[0])).isEqualTo(error);
            assertThat(session.request(OpCode.closeSession, new byte[0])).isZero();
        }
    }
}
