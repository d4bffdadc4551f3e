package orca.scenarios.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import orca.faults.ensemble.Distribution;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.scenarios.Client;
import orca.scenarios.Clients;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Data directories that the real servers of ZooKeeper 3.5 to 3.10 wrote: stop, swap, start. */
class DataDirectoryIT {
    private static final long HOUR_MILLIS = 3_600_000;

    @ParameterizedTest
    @CsvSource({"STOCK_3_5, 1", "STOCK_3_6, 1", "STOCK_3_7, 1", "STOCK_3_8, 1", "STOCK_3_9, 3", "STOCK_3_10, 1"})
    void opensWholeAndKeepsEveryKindOfNode(Distribution stock, int servers) throws Exception {
        try (Ensemble ensemble = start(stock, servers); Client owner = Client.connect(ensemble.server(1))) {
            owner.add("/held", CreateMode.EPHEMERAL);
            populate(ensemble.awaitLeader(), "/early");
            if (servers > 1) {
                // History then spans two epochs, and one server's has come by catching up.
                Server first = ensemble.awaitLeader();
                first.kill();
                populate(ensemble.awaitLeader(), "/late");
                first.start();
                ensemble.awaitServing();
            }
            assertThat(ensemble.server(1).dataDirectory().resolve("version-2"))
                    .isDirectoryContaining("regex:.*/snapshot\\.[0-9a-f]{2,}");

            swap(ensemble, Distribution.ORCA);

            try (Client client = Client.connect(ensemble.server(1))) {
                assertThatThrownBy(() -> client.read("/early/private"))
                        .isInstanceOf(KeeperException.NoAuthException.class);
                for (String selfDeleting : List.of("/early/box-0", "/early/box-9", "/early/brief")) {
                    client.delete(selfDeleting + "/item", -1);
                    Clients.patiently().until(() -> client.exists(selfDeleting, false) == null);
                }
                Clients.patiently().ignoreExceptions().until(() -> owner.getEphemerals().equals(List.of("/held")));
                owner.closeSession();
                client.settle();
                assertThat(client.exists("/held", false)).isNull();
            }
        }
    }

    @Test
    void goesFromThreeNineToOrcaModeAndBack() throws Exception {
        try (Ensemble ensemble = start(Distribution.STOCK_3_9, 1)) {
            int round = 0;
            for (Distribution next : List.of(Distribution.ORCA, Distribution.STOCK_3_9, Distribution.ORCA)) {
                populate(ensemble.server(1).configure("orca.mode", "orca"), "/round-" + round++);
                swap(ensemble, next);
            }
        }
    }

    private static Ensemble start(Distribution stock, int servers) {
        return Ensemble.builder().distribution(stock).voters(servers).config("snapCount", "20")
                .config("maxSessionTimeout", "600000").config("extendedTypesEnabled", "true")
                .jvmOptions(List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1",
                        "-Dznode.container.checkIntervalMs=100")).start();
    }

    /** Checks that every server then shows what was there before. */
    private static void swap(Ensemble ensemble, Distribution next) throws Exception {
        Map<String, String> written = dump(ensemble.server(1));
        assertThat(written).hasSizeGreaterThan(40);
        ensemble.stopAll();
        ensemble.servers().forEach(server -> server.useDistribution(next).start());
        ensemble.awaitServing();
        for (Server server : ensemble.servers()) {
            assertThat(dump(server)).isEqualTo(written);
        }
    }

    private static void populate(Server server, String root) throws Exception {
        try (Client client = alice(server)) {
            client.create(root, null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT, new Stat());
            client.create(root + "/private", Client.bytes("secret"), Ids.CREATOR_ALL_ACL, CreateMode.PERSISTENT);
            client.multi(List.of(
                    Op.create(root + "/brief", null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_WITH_TTL, 1000),
                    Op.create(root + "/brief/item", null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT)));
            // Enough for several snapshots, so that some of it is loaded and some replayed.
            for (int i = 0; i < 10; i++) {
                String box = client.add(root + "/box-" + i, CreateMode.CONTAINER);
                client.create(root + "/ttl-", null, Ids.READ_ACL_UNSAFE, CreateMode.PERSISTENT_SEQUENTIAL_WITH_TTL,
                        null, HOUR_MILLIS);
                client.multi(List.of(Op.check(box, 0), Op.setData(root, new byte[i], -1),
                        Op.create(box + "/item", null, Ids.OPEN_ACL_UNSAFE, CreateMode.CONTAINER),
                        Op.create(root + "/in-multi-" + i, null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_WITH_TTL,
                                HOUR_MILLIS)));
                assertThatThrownBy(() -> client.multi(List.of(Op.delete(box + "/item", -1), Op.check(box, 7))))
                        .isInstanceOf(KeeperException.BadVersionException.class);
                client.setACL(root + "/in-multi-" + i, Ids.CREATOR_ALL_ACL, 0);
                client.delete(client.add(root + "/deleted"), 0);
            }
            client.add(root + "/gone-with-its-session", CreateMode.EPHEMERAL);
            client.closeSession();
        }
        // If a snapshot overlaps that close, 3.5's files do not hold the parent's pzxid until a child changes again.
        try (Client client = alice(server)) {
            client.add(root + "/last");
            client.closeSession();
        }
    }

    private static Map<String, String> dump(Server server) throws Exception {
        Map<String, String> nodes = new TreeMap<>();
        try (Client client = alice(server)) {
            client.settle();
            for (String root : client.getChildren("/", false)) {
                if (root.equals("zookeeper")) {
                    continue;
                }
                for (String path : ZKUtil.listSubTreeBFS(client, "/" + root)) {
                    Stat stat = new Stat();
                    nodes.put(path,
                            Arrays.toString(client.getData(path, false, stat)) + stat + client.getACL(path, null));
                }
            }
        }
        return nodes;
    }

    private static Client alice(Server server) throws IOException {
        Client client = Client.connect(server);
        client.addAuthInfo("digest", Client.bytes("alice:secret"));
        return client;
    }
}
