package orca.scenarios.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import orca.faults.ensemble.Distribution;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.EnsembleBuilder;
import orca.faults.ensemble.Role;
import orca.faults.ensemble.Server;
import orca.scenarios.Client;
import orca.scenarios.Clients;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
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
            byte[] fromStock = first.password();

            // Followers first: a stock leader has ORCA followers.
            roll(ensemble, writers, server -> server.useDistribution(Distribution.ORCA));
            roll(ensemble, writers, server -> server.configure("orca.mode", "orca"));
            assertThat(modes(ensemble)).containsOnly("orca");
            assertThat(first.password()).isNotEqualTo(fromStock);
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
                Client client = Client.connect(ensemble.server(1));
                SteadyWriter viaStockObserver = new SteadyWriter(ensemble.server(3))) {
            viaStockObserver.awaitProgress();
            viaStockObserver.assertNothingLost();
            Server observer = ensemble.server(3);
            observer.stop();
            assertThatThrownBy(() -> client.add("/box", CreateMode.CONTAINER))
                    .isInstanceOf(KeeperException.UnimplementedException.class);

            observer.useDistribution(Distribution.ORCA).start();
            ensemble.awaitServing();
            client.add("/box", CreateMode.CONTAINER);

            observer.stop();
            observer.useDistribution(Distribution.STOCK_3_4).start();
            Clients.patiently().until(() -> observer.hasFailed() || refusesStock(ensemble));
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
            Clients.patiently().until(() -> refusesStock(ensemble));
            assertThat(late.role()).isEqualTo(Role.NOT_SERVING);

            late.stop();
            late.useDistribution(Distribution.ORCA).start();
            ensemble.awaitServing();
            assertThat(modes(ensemble)).containsOnly("linearizable");
            assertThat(late.mntr().text("zk_orca_configured_mode")).contains("orca");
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
}
