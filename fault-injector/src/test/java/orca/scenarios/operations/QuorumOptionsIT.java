package orca.scenarios.operations;

import static orca.scenarios.Clients.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Role;
import orca.faults.ensemble.Server;
import orca.scenarios.Client;
import orca.scenarios.Clients;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.client.ZKClientConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class QuorumOptionsIT {
    @RegisterExtension
    final Clients clients = new Clients();

    @Test
    void heavyServerIsAQuorumByItselfAndTheOthersAreNone() throws Exception {
        try (var ensemble = Ensemble.builder().config("orca.mode", "linearizable").config("group.1", "1:2:3")
                .config("weight.3", "3").config("tickTime", "500").config("syncLimit", "10").start()) {
            Server heavy = ensemble.server(3);
            List<Server> light = List.of(ensemble.server(1), ensemble.server(2));
            ensemble.kill(light);
            ensemble.awaitServing();
            clients.connect(heavy.address()).add("/alone");

            light.forEach(Server::start);
            ensemble.awaitServing();
            assertThat(clients.connect(light.get(0).address()).exists("/alone", false)).isNotNull();
            heavy.kill();

            patiently().during(Duration.ofSeconds(2))
                    .until(() -> light.stream().allMatch(server -> server.role() == Role.NOT_SERVING));
        }
    }

    @Test
    void leaderThatDoesNotServeTurnsSessionsAwayAndStillLeads() throws Exception {
        try (var ensemble = Ensemble.builder().voters(2).config("orca.mode", "orca").config("leaderServes", "no")
                .start()) {
            Client turnedAway = clients.open(ensemble.awaitLeader().address(), new ZKClientConfig(), false);

            Client zk = clients.connect(ensemble.connectString());
            zk.add("/through-the-follower");

            assertThat(zk.exists("/through-the-follower", false)).isNotNull();
            patiently().during(Duration.ofSeconds(1))
                    .until(() -> !turnedAway.states().contains(KeeperState.SyncConnected));
        }
    }
}
