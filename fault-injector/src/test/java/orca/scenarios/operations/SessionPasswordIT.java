package orca.scenarios.operations;

import static orca.scenarios.operations.Clients.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import orca.faults.ensemble.Ensemble;
import orca.scenarios.operations.Clients.Client;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SessionPasswordIT {
    @RegisterExtension
    final Clients clients = new Clients();

    @Test
    void wrongPasswordIsRefusedAndTheOwnerKeepsItsConnection() throws Exception {
        try (var ensemble = Ensemble.builder().voters(1).start()) {
            Client owner = clients.open(ensemble.connectString(), new ZKClientConfig(), false);
            long session = owner.await(KeeperState.SyncConnected).getSessionId();

            ZooKeeper mistaken = new ZooKeeper(ensemble.connectString(), 30_000, event -> { }, session, new byte[16]);
            patiently().until(() -> mistaken.getState() == ZooKeeper.States.CLOSED);

            Clients.create(owner.zk(), "/undisturbed", "");
            assertThat(owner.states()).containsExactly(KeeperState.SyncConnected);
        }
    }
}
