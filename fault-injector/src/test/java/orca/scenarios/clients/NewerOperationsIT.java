package orca.scenarios.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.faults.measure.WireSession;
import orca.scenarios.Client;
import orca.scenarios.Clients;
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
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What clients of 3.5 and later can do that takes time, a restart or a raw socket to see. */
class NewerOperationsIT {
    private static Ensemble ensemble;
    private static Client client;

    @BeforeAll
    static void start() throws IOException {
        ensemble = Ensemble.builder().config("orca.mode", "orca").config("extendedTypesEnabled", "true")
                .config("maxSessionTimeout", "30000").jvmOptions(List.of("-Xmx256m", "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1", "-Dznode.container.checkIntervalMs=100")).start();
        client = Client.connect(ensemble.connectString(), Clients.SESSION_TIMEOUT);
    }

    @AfterAll
    static void stop() {
        try {
            client.close();
        } finally {
            ensemble.close();
        }
    }

    @Test
    void containerGoesWithItsLastChildAndTtlNodeWithItsTime() throws Exception {
        client.add("/unused", CreateMode.CONTAINER);
        client.add("/box", CreateMode.CONTAINER);
        client.add("/box/item");
        client.create("/lasting", null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_WITH_TTL, null, 3_600_000);
        client.create("/brief", null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_WITH_TTL, null, 1);

        Clients.patiently().until(() -> client.exists("/brief", false) == null);
        assertThat(client.getChildren("/", false)).contains("unused", "box", "lasting");

        client.delete("/box/item", -1);
        Clients.patiently().until(() -> client.exists("/box", false) == null);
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
        client.add("/deep");
        client.add("/flat");
        client.addWatch("/deep", watcher, AddWatchMode.PERSISTENT_RECURSIVE);
        client.addWatch("/flat", watcher, AddWatchMode.PERSISTENT);

        ensemble.stopAll();
        ensemble.startAll();
        ensemble.awaitServing();
        Clients.patiently().ignoreExceptions().until(() -> client.exists("/deep", false) != null);
        client.add("/deep/a");
        client.add("/flat/a");
        client.settle();

        assertThat(events).containsExactly("NodeCreated /deep/a", "NodeChildrenChanged /flat");
    }

    @Test
    void membershipCanBeReadButNotChanged() throws Exception {
        assertThat(new String(client.getConfig(false, new Stat()), UTF_8)).contains("server.1=", "server.3=");
        try (var admin = new ZooKeeperAdmin(ensemble.connectString(), 30_000, event -> { })) {
            assertThatThrownBy(() -> admin.reconfigure(null, "3", null, -1, null))
                    .isInstanceOf(KeeperException.ReconfigDisabledException.class);
        }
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
        client.add("/zookeeper/quota/zookeeper_limits");
        client.add("/zookeeper/zookeeper_limits");
        client.delete("/zookeeper/zookeeper_limits", -1);
        for (String path : List.of("/q", "/zookeeper/quota/q", "/zookeeper/quota/q/zookeeper_limits",
                "/zookeeper/quota/q/zookeeper_stats", "/q/counted")) {
            client.add(path);
        }
        client.settle();

        assertThat(client.getChildren("/q", false)).containsExactly("counted");
        assertThat(ensemble.servers()).allMatch(Server::isRunning);
    }

    @ParameterizedTest
    @CsvSource({"999,-6", "-10,-6", "20,-6", "1,-5", "5,-5", "14,-5", "4,-5", "3,-5", "22,-5", "105,-5"})
    void unknownOrTruncatedRequestGetsAnErrorAndKeepsItsConnection(int type, int error) throws IOException {
        try (var session = new WireSession(ensemble.followers().get(0))) {
            session.send(new RequestHeader(1, type));
            session.send(new RequestHeader(2, OpCode.closeSession));

            assertThat(List.of(session.reply(), session.reply())).extracting(ReplyHeader::getXid, ReplyHeader::getErr)
                    .containsExactly(tuple(1, error), tuple(2, 0));
        }
    }
}
