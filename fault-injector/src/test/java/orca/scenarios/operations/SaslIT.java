package orca.scenarios.operations;

import static orca.scenarios.Clients.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.URIParameter;
import java.time.Duration;
import java.util.List;
import javax.security.auth.login.Configuration;
import orca.faults.ensemble.Distribution;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Role;
import orca.faults.ensemble.Server;
import orca.scenarios.Client;
import orca.scenarios.Clients;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.NoAuthException;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class SaslIT {
    private static final String JAAS = """
            Server { %1$s user_alice="a-secret" user_bob="b-secret"; };
            alice { %1$s username="alice" password="a-secret"; };
            bob { %1$s username="bob" password="b-secret"; };
            wrongPassword { %1$s username="alice" password="guess"; };
            unknownUser { %1$s username="carol" password="a-secret"; };
            QuorumServer { %1$s user_peer="p-secret"; };
            QuorumLearner { %1$s username="peer" password="p-secret"; };
            unknownPeer { %1$s username="stranger" password="p-secret"; };
            """.formatted("org.apache.zookeeper.server.auth.DigestLoginModule required");

    @RegisterExtension
    final Clients clients = new Clients();
    private String jaasOption;

    @BeforeEach
    void writeJaasFile(@TempDir Path directory) throws IOException, GeneralSecurityException {
        Path file = Files.writeString(directory.resolve("jaas.conf"), JAAS);
        jaasOption = "-Djava.security.auth.login.config=" + file;
        Configuration.setConfiguration(Configuration.getInstance("JavaLoginConfig", new URIParameter(file.toUri())));
    }

    @AfterEach
    void forgetJaasFile() {
        Configuration.setConfiguration(null);
    }

    @Test
    void clientGetsTheIdentityThatItProvesAndNoOther() throws Exception {
        try (var ensemble = Ensemble.builder().voters(2).config("orca.mode", "orca")
                .config("authProvider.1", "org.apache.zookeeper.server.auth.SASLAuthenticationProvider").build()) {
            ensemble.servers().forEach(server -> server.addJvmOption(jaasOption).start());
            ensemble.awaitServing();
            Server follower = ensemble.followers().get(0);
            ZooKeeper bob = login(follower, "bob").await(KeeperState.SaslAuthenticated);
            ZooKeeper alice = login(follower, "alice").await(KeeperState.SaslAuthenticated);

            alice.create("/private", null, Ids.CREATOR_ALL_ACL, CreateMode.PERSISTENT);

            assertThat(alice.getACL("/private", null)).extracting(ACL::getId).containsExactly(new Id("sasl", "alice"));
            assertThatThrownBy(() -> bob.getData("/private", false, null)).isInstanceOf(NoAuthException.class);
            assertThatThrownBy(() -> bob.setData("/private", null, -1)).isInstanceOf(NoAuthException.class);
            for (String section : List.of("unknownUser", "wrongPassword")) {
                Client refused = login(follower, section);
                patiently().until(() -> refused.states().contains(KeeperState.Disconnected)
                        || refused.states().contains(KeeperState.AuthFailed));
                assertThat(refused.states()).doesNotContain(KeeperState.SaslAuthenticated);
            }
        }
    }

    @Test
    void onlyAKnownPeerJoinsBeItOrcaOrStock() throws Exception {
        try (var ensemble = Ensemble.builder().config("quorum.auth.enableSasl", "true")
                .config("quorum.auth.learnerRequireSasl", "true").config("quorum.auth.serverRequireSasl", "true")
                .config(3, "quorum.auth.learner.saslLoginContext", "unknownPeer").build()) {
            ensemble.servers().forEach(server -> server.addJvmOption(jaasOption));
            Server third = ensemble.server(3);
            ensemble.server(1).start();
            ensemble.server(2).start();
            ensemble.awaitServing();
            clients.connect(ensemble.server(1).address()).add("/guarded");

            third.start();
            patiently().until(() -> ensemble.server(1).log().contains("User 'stranger' not found"));
            patiently().during(Duration.ofSeconds(1)).until(() -> third.role() == Role.NOT_SERVING);

            third.kill();
            third.useDistribution(Distribution.STOCK_3_4)
                    .configure("quorum.auth.learner.saslLoginContext", "QuorumLearner").start();
            ensemble.awaitServing();
            assertThat(clients.connect(third.address()).exists("/guarded", false)).isNotNull();
        }
    }

    private Client login(Server server, String section) throws IOException {
        ZKClientConfig config = new ZKClientConfig();
        config.setProperty(ZKClientConfig.LOGIN_CONTEXT_NAME_KEY, section);
        // Otherwise the 3.9 client refuses DIGEST-MD5.
        config.setProperty("zookeeper.fips-mode", "false");
        return clients.open(server.address(), config, false);
    }
}
