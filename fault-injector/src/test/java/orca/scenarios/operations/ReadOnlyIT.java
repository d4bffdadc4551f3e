package orca.scenarios.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static orca.scenarios.Clients.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.scenarios.Client;
import orca.scenarios.Clients;
import org.apache.zookeeper.KeeperException.NotReadOnlyException;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadOnlyIT {
    private static final String ENABLED = "-Dreadonlymode.enabled=true";

    @RegisterExtension
    final Clients clients = new Clients();

    @ParameterizedTest
    @ValueSource(strings = {"classic", "weak"})
    void serverWithoutAQuorumAnswersReadsOfWillingClientsUntilItHasOneAgain(String mode) throws Exception {
        try (var ensemble = Ensemble.builder().voters(2).config("orca.mode", mode).build()) {
            ensemble.servers().forEach(server -> server.addJvmOption(ENABLED).start());
            ensemble.awaitServing();
            Server alone = ensemble.server(1);
            Client earlier = clients.open(alone.address(), new ZKClientConfig(), true);
            earlier.await(KeeperState.SyncConnected).add("/kept", "value");
            long session = earlier.getSessionId();

            ensemble.server(2).kill();

            earlier.await(KeeperState.ConnectedReadOnly);
            Client unwilling = clients.open(alone.address(), new ZKClientConfig(), false);
            Client later = clients.open(alone.address(), new ZKClientConfig(), true);
            for (ZooKeeper zk : new ZooKeeper[] {earlier, later.await(KeeperState.ConnectedReadOnly)}) {
                assertThat(new String(zk.getData("/kept", false, null), UTF_8)).isEqualTo("value");
                assertThatThrownBy(() -> zk.setData("/kept", null, -1)).isInstanceOf(NotReadOnlyException.class);
                assertThatThrownBy(() -> zk.sync("/")).isInstanceOf(NotReadOnlyException.class);
            }
            clients.open(alone.address(), new ZKClientConfig(), true).await(KeeperState.ConnectedReadOnly)
                    .closeSession();
            assertThat(unwilling.states()).doesNotContain(KeeperState.SyncConnected, KeeperState.ConnectedReadOnly);
            assertThat(alone.fourLetterWord("isro")).isEqualTo("ro");
            assertThat(alone.fourLetterWord("srvr")).contains("READ-ONLY mode", "Mode: read-only");

            earlier.states().clear();
            ensemble.server(2).start();

            later.await(KeeperState.SyncConnected).add("/again");
            assertThat(earlier.await(KeeperState.SyncConnected).exists("/again", false)).isNotNull();
            assertThat(earlier.getSessionId()).isEqualTo(session);
        }
    }

    @Test
    void classicServerStaysSilentAfterAnEpochThatPromisedMore() {
        try (var ensemble = Ensemble.builder().voters(2).config(2, "orca.mode", "orca").build()) {
            Server classic = ensemble.server(1).addJvmOption(ENABLED);
            ensemble.startAll();
            ensemble.awaitServing();
            patiently().until(() -> classic.mntr().number("zk_orca_lease_held").orElse(0) == 1);

            ensemble.server(2).kill();

            patiently().until(() -> classic.log().contains("the last epoch ran in linearizable mode"));
            assertThat(classic.fourLetterWord("isro")).isEqualTo("null");
        }
    }
}
