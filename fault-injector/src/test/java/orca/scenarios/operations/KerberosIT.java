package orca.scenarios.operations;

import static orca.scenarios.Clients.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.URIParameter;
import java.time.Duration;
import java.util.Map;
import javax.security.auth.login.Configuration;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Role;
import orca.faults.ensemble.Server;
import orca.scenarios.Client;
import orca.scenarios.Clients;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.NoAuthException;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class KerberosIT {
    private static final String KRB5_CONF = "java.security.krb5.conf";
    private static final String SERVICE = "zookeeper/127.0.0.1";

    @RegisterExtension
    final SparePorts ports = new SparePorts();
    @RegisterExtension
    final Clients clients = new Clients();

    @AfterEach
    void forgetTheRealm() {
        Configuration.setConfiguration(null);
        System.clearProperty(KRB5_CONF);
    }

    @Test
    void clientsGetTheirPrincipalsAndAPeerWithoutAHostIsRefused(@TempDir Path directory) throws Exception {
        try (var kdc = new Kdc(directory, ports.next());
                var ensemble = Ensemble.builder().config(Map.of("orca.mode", "orca",
                        "authProvider.1", "org.apache.zookeeper.server.auth.SASLAuthenticationProvider",
                        "quorum.auth.enableSasl", "true", "quorum.auth.kerberos.servicePrincipal", SERVICE,
                        "quorum.auth.learnerRequireSasl", "true", "quorum.auth.serverRequireSasl", "true"))
                        .config(3, "quorum.auth.learner.saslLoginContext", "bob").build()) {
            Path jaas = Files.writeString(directory.resolve("jaas.conf"),
                    kdc.enrol(SERVICE, "Server", "QuorumServer", "QuorumLearner") + kdc.enrol("alice", "alice")
                            + kdc.enrol("bob", "bob"));
            System.setProperty(KRB5_CONF, kdc.configuration.toString());
            Configuration.setConfiguration(
                    Configuration.getInstance("JavaLoginConfig", new URIParameter(jaas.toUri())));
            ensemble.servers().forEach(server -> server.addJvmOption("-Djava.security.auth.login.config=" + jaas)
                    .addJvmOption("-D" + KRB5_CONF + "=" + kdc.configuration));
            ensemble.startAll();
            ensemble.awaitServing(ensemble.servers().subList(0, 2), Clients.PATIENCE);

            Client alice = login(ensemble.server(1), "alice");
            Client bob = login(ensemble.server(1), "bob");
            alice.create("/private", null, Ids.CREATOR_ALL_ACL, CreateMode.PERSISTENT);
            assertThat(alice.getACL("/private", null)).extracting(ACL::getId)
                    .containsExactly(new Id("sasl", "alice@" + Kdc.REALM));
            assertThatThrownBy(() -> bob.write("/private", "")).isInstanceOf(NoAuthException.class);

            // Any user of the realm has such a principal, with a ticket as good as a server's.
            patiently().until(() -> ensemble.server(1).log().contains("bob@" + Kdc.REALM + " is not authorized"));
            patiently().during(Duration.ofSeconds(1)).until(() -> ensemble.server(3).role() == Role.NOT_SERVING);
        }
    }

    private Client login(Server server, String section) throws IOException {
        ZKClientConfig config = new ZKClientConfig();
        config.setProperty(ZKClientConfig.LOGIN_CONTEXT_NAME_KEY, section);
        config.setProperty(ZKClientConfig.ZOOKEEPER_SERVER_PRINCIPAL, SERVICE);
        return clients.open(server.address(), config, false).await(KeeperState.SaslAuthenticated);
    }
}
