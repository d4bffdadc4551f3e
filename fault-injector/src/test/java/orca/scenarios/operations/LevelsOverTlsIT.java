package orca.scenarios.operations;

import static orca.scenarios.operations.Certificates.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import orca.client.Consistency;
import orca.client.OrcaClient;
import orca.client.Read;
import orca.client.Write;
import orca.faults.ensemble.Ensemble;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.client.ZKClientConfig;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class LevelsOverTlsIT {
    @RegisterExtension
    final SparePorts ports = new SparePorts();

    @Test
    void orcaClientTakesItsIdentityFromItsCertificate(@TempDir Path directory) throws Exception {
        var certificates = new Certificates(directory);
        int port = ports.next();
        var config = new ZKClientConfig();
        Map.of(ZKClientConfig.SECURE_CLIENT, "true",
                ZKClientConfig.ZOOKEEPER_CLIENT_CNXN_SOCKET, "org.apache.zookeeper.ClientCnxnSocketNetty",
                "zookeeper.ssl.trustStore.location", certificates.trustStore("server").toString(),
                "zookeeper.ssl.trustStore.password", PASSWORD,
                "zookeeper.ssl.keyStore.location", certificates.keyStore("server").toString(),
                "zookeeper.ssl.keyStore.password", PASSWORD).forEach(config::setProperty);

        try (var _ = Ensemble.builder().voters(1).config(Map.of("secureClientPortAddress", "127.0.0.1",
                        "secureClientPort", "" + port,
                        "ssl.keyStore.location", certificates.keyStore("server").toString(),
                        "ssl.keyStore.password", PASSWORD,
                        "ssl.trustStore.location", certificates.trustStore("server").toString(),
                        "ssl.trustStore.password", PASSWORD)).start();
                var client = OrcaClient.builder("127.0.0.1:" + port).config(config).connect()) {
            client.write(Write.create("/own", new byte[0], Ids.CREATOR_ALL_ACL, CreateMode.PERSISTENT));

            assertThat(client.read(Read.acl("/own").at(Consistency.READ_YOUR_WRITES)).value()).extracting(ACL::getId)
                    .containsExactly(new Id("x509", "CN=server,O=Test"));
        }
    }
}
