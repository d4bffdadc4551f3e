package orca.scenarios.operations;

import static orca.scenarios.Clients.patiently;
import static orca.scenarios.operations.Certificates.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import orca.faults.ensemble.Ensemble;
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
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class TlsIT {
    private static Certificates certificates;

    @RegisterExtension
    final SparePorts ports = new SparePorts();
    @RegisterExtension
    final Clients clients = new Clients();
    private final int securePort = ports.next();

    @BeforeAll
    static void shareKeys(@TempDir Path directory) {
        certificates = new Certificates(directory);
    }

    @Test
    void certificateIsAnIdentityForAclsOnEveryServer() throws Exception {
        try (var ensemble = Ensemble.builder().voters(2).config("orca.mode", "orca")
                .config("secureClientPortAddress", "127.0.0.1")
                .config(1, "secureClientPort", "" + securePort).config(2, "secureClientPort", "" + ports.next())
                .config("ssl.keyStore.location", certificates.keyStore("server").toString())
                .config("ssl.keyStore.password", PASSWORD)
                .config("ssl.trustStore.location", certificates.trustStore("alice", "server").toString())
                .config("ssl.trustStore.password", PASSWORD)
                .config("X509AuthenticationProvider.superUser", "CN=server,O=Test").start()) {
            Server follower = ensemble.server(1);
            ZooKeeper alice = secure("alice").await(KeeperState.SyncConnected);
            byte[] large = new byte[900_000];
            Arrays.fill(large, (byte) 7);

            alice.create("/private", large, Ids.CREATOR_ALL_ACL, CreateMode.PERSISTENT);

            assertThat(alice.getACL("/private", null)).extracting(ACL::getId)
                    .containsExactly(new Id("x509", "CN=alice,O=Test"));
            assertThat(alice.getData("/private", false, null)).isEqualTo(large);
            Client plain = clients.connect(follower.address());
            assertThatThrownBy(() -> plain.getData("/private", false, null)).isInstanceOf(NoAuthException.class);
            assertThatThrownBy(() -> plain.setData("/private", null, -1)).isInstanceOf(NoAuthException.class);
            assertThat(secure("server").await(KeeperState.SyncConnected).setData("/private", null, 0)).isNotNull();

            for (String refused : new String[] {"stranger", null}) {
                long before = refusals(follower);
                Client client = secure(refused);
                patiently().until(() -> refusals(follower) > before);
                assertThat(client.states()).doesNotContain(KeeperState.SyncConnected);
                client.close();
            }
            assertThat(follower.log()).doesNotContain(PASSWORD);
        }
    }

    @Test
    void serverWithOnlyASecurePortAndPemFilesAnswersStatusAndAnonymousClients(@TempDir Path directory)
            throws Exception {
        try (var orca = new Installation(directory)) {
            Path pem = Files.copy(certificates.pem("server"), directory.resolve("server.pem"));
            orca.configure("secureClientPortAddress=127.0.0.1", "secureClientPort=" + securePort,
                    "ssl.keyStore.location=" + pem, "ssl.trustStore.location=" + pem, "ssl.clientAuth=want");
            assertThat(orca.server("start").output()).endsWith("STARTED");

            assertThat(orca.server("status").output()).isEqualTo("Mode: standalone");
            secure(null).await(KeeperState.SyncConnected).add("/open");
            assertThat(orca.output()).contains("Listening for TLS").doesNotContain("plaintext", "WARN");
        }
    }

    @Test
    void wrongPasswordStopsTheStartWithoutBeingShown() {
        var builder = Ensemble.builder().voters(1).config("secureClientPortAddress", "127.0.0.1")
                .config("secureClientPort", "" + securePort).config("ssl.clientAuth", "none")
                .config("ssl.keyStore.location", certificates.keyStore("server").toString())
                .config("ssl.keyStore.password", "mistyped");

        assertThatThrownBy(builder::start).hasMessageContaining("Cannot use ssl.keyStore.location")
                .hasMessageContaining("password").hasMessageNotContaining("mistyped");
    }

    private static long refusals(Server server) {
        return server.log().lines().filter(line -> line.contains("SSLHandshakeException")).count();
    }

    /** A client that shows the certificate of this name, or none. */
    private Client secure(String name) throws Exception {
        ZKClientConfig config = new ZKClientConfig();
        config.setProperty(ZKClientConfig.SECURE_CLIENT, "true");
        config.setProperty(ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty");
        config.setProperty("zookeeper.ssl.trustStore.location", certificates.trustStore("server").toString());
        config.setProperty("zookeeper.ssl.trustStore.password", PASSWORD);
        if (name != null) {
            config.setProperty("zookeeper.ssl.keyStore.location", certificates.keyStore(name).toString());
            config.setProperty("zookeeper.ssl.keyStore.password", PASSWORD);
        }
        return clients.open("127.0.0.1:" + securePort, config, false);
    }
}
