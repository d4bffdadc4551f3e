package orca.scenarios.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import orca.faults.ensemble.Distribution;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.EnsembleBuilder;
import orca.faults.ensemble.Role;
import orca.faults.ensemble.Server;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Test;

/** Going from stock ZooKeeper to ORCA and back, with the real stock jars. */
class SwapIT {

    @Test
    void liveEnsembleRollsToOrcaModeAndBackToStock() throws Exception {
        try (Ensemble ensemble = builder().distribution(Distribution.STOCK_3_4).config("snapCount", "200").start();
                SteadyWriter first = new SteadyWriter(ensemble.server(1));
                SteadyWriter second = new SteadyWriter(ensemble.server(2));
                SteadyWriter third = new SteadyWriter(ensemble.server(3))) {
            List<SteadyWriter> writers = List.of(first, second, third);

            // Followers first: a stock leader has ORCA followers.
            roll(ensemble, writers, server -> server.useDistribution(Distribution.ORCA));
            roll(ensemble, writers, server -> server.configure("orca.mode", "orca"));
            assertThat(modes(ensemble)).containsOnly("orca");
            roll(ensemble, writers, server -> server.configure("orca.mode", "classic"));
            assertThat(modes(ensemble)).containsOnly("classic");
            // And an ORCA leader has stock followers.
            roll(ensemble, writers, server -> server.useDistribution(Distribution.STOCK_3_4));

            for (SteadyWriter writer : writers) {
                writer.assertNothingLost();
            }
        }
    }

    @Test
    void stockServerKeepsContainersOutAndIsThenKeptOutByThem() throws Exception {
        try (Ensemble ensemble = builder().voters(2).observers(1).distribution(3, Distribution.STOCK_3_4).start();
                ZooKeeper client = Clients.connect(ensemble.server(1).address());
                SteadyWriter viaStockObserver = new SteadyWriter(ensemble.server(3))) {
            viaStockObserver.awaitProgress();
            viaStockObserver.assertNothingLost();
            Server observer = ensemble.server(3);
            observer.stop();
            assertThatThrownBy(() -> Clients.create(client, "/box", CreateMode.CONTAINER))
                    .isInstanceOf(KeeperException.UnimplementedException.class);

            observer.useDistribution(Distribution.ORCA).start();
            ensemble.awaitServing();
            Clients.create(client, "/box", CreateMode.CONTAINER);

            observer.stop();
            observer.useDistribution(Distribution.STOCK_3_4).start();
            await().atMost(Clients.PATIENCE).until(() -> observer.hasFailed() || refusesStock(ensemble));
        }
    }

    @Test
    void startersSettleTheModeAndLaterJoinersTakeIt() throws Exception {
        try (Ensemble ensemble = builder().config("orca.mode", "orca").config(2, "orca.mode", "weak")
                .distribution(3, Distribution.STOCK_3_4).build()) {
            List<Server> starters = ensemble.servers().subList(0, 2);
            starters.forEach(Server::start);
            ensemble.awaitServing(starters, Clients.PATIENCE);

            Server late = ensemble.server(3);
            late.start();
            await().atMost(Clients.PATIENCE).until(() -> refusesStock(ensemble));
            assertThat(late.role()).isEqualTo(Role.NOT_SERVING);

            late.stop();
            late.useDistribution(Distribution.ORCA).start();
            ensemble.awaitServing();
            assertThat(modes(ensemble)).containsOnly("linearizable");
            assertThat(late.mntr().text("zk_orca_configured_mode")).contains("orca");
        }
    }

    @Test
    void dataDirectoryGoesFromThreeNineToOrcaAndBack() throws Exception {
        try (Ensemble ensemble = builder().voters(1).distribution(Distribution.STOCK_3_9).config("snapCount", "20")
                .config("extendedTypesEnabled", "true").start()) {
            Server server = ensemble.server(1);
            Map<String, String> written = Map.of();
            int round = 0;
            for (Distribution next : List.of(Distribution.ORCA, Distribution.STOCK_3_9, Distribution.ORCA)) {
                written = populate(server, "/round-" + round++);
                server.stop();
                server.useDistribution(next).configure("orca.mode", "orca").start();
                ensemble.awaitServing();
                try (ZooKeeper client = Clients.connect(server.address())) {
                    assertThat(dump(client)).isEqualTo(written);
                }
            }
            assertThat(written).hasSizeGreaterThan(100);

            // They are still containers, and still no one's ephemerals.
            server.stop();
            server.addJvmOption("-Dznode.container.checkIntervalMs=100").start();
            ensemble.awaitServing();
            try (ZooKeeper client = Clients.connect(server.address())) {
                for (String box : List.of("/round-0/box-0", "/round-1/box-9")) {
                    client.delete(box + "/item", -1);
                    await().atMost(Clients.PATIENCE).until(() -> client.exists(box, false) == null);
                }
            }
        }
    }

    private static EnsembleBuilder builder() {
        return Ensemble.builder().config("maxSessionTimeout", "30000");
    }

    private static void roll(Ensemble ensemble, List<SteadyWriter> writers, Consumer<Server> change) {
        List<Server> order = new ArrayList<>(ensemble.followers());
        order.add(ensemble.awaitLeader());
        for (Server server : order) {
            server.stop();
            change.accept(server);
            // The others settle the next epoch's mode, if there is one, before this server is back.
            ensemble.awaitLeader();
            server.start();
            ensemble.awaitServing();
            writers.forEach(SteadyWriter::awaitProgress);
        }
    }

    private static List<String> modes(Ensemble ensemble) {
        return ensemble.servers().stream().map(each -> each.mntr().text("zk_orca_effective_mode").orElse("stock"))
                .toList();
    }

    private static boolean refusesStock(Ensemble ensemble) {
        return ensemble.awaitLeader().log().contains("It is stock ZooKeeper");
    }

    private static Map<String, String> populate(Server server, String root) throws Exception {
        try (ZooKeeper client = Clients.connect(server.address())) {
            client.create(root, null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT, new Stat());
            for (int i = 0; i < 10; i++) {
                Clients.create(client, root + "/box-" + i, CreateMode.CONTAINER);
                client.create(root + "/ttl-", null, Ids.READ_ACL_UNSAFE, CreateMode.PERSISTENT_SEQUENTIAL_WITH_TTL,
                        null, 3_600_000);
                client.multi(List.of(
                        Op.create(root + "/box-" + i + "/item", null, Ids.OPEN_ACL_UNSAFE, CreateMode.CONTAINER),
                        Op.create(root + "/in-multi-" + i, null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_WITH_TTL,
                                3_600_000),
                        Op.setData(root, new byte[i], -1)));
            }
            return dump(client);
        }
    }

    private static Map<String, String> dump(ZooKeeper client) throws Exception {
        Map<String, String> nodes = new TreeMap<>();
        for (String root : client.getChildren("/", false)) {
            if (root.equals("zookeeper")) {
                continue;
            }
            for (String path : ZKUtil.listSubTreeBFS(client, "/" + root)) {
                Stat stat = new Stat();
                nodes.put(path, Arrays.toString(client.getData(path, false, stat)) + stat + client.getACL(path, null));
            }
        }
        return nodes;
    }
}
