package orca.scenarios.operations;

import static orca.scenarios.Clients.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import orca.faults.ensemble.Distribution;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Role;
import orca.faults.ensemble.Server;
import orca.scenarios.Clients;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StartupIT {
    @RegisterExtension
    final SparePorts ports = new SparePorts();
    @RegisterExtension
    final Clients clients = new Clients();
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', value = {
        "orca.mode | fast | Invalid orca.mode=fast; allowed: classic, strong, weak, orca, linearizable",
        "orca.leaseMs | 1s | Invalid orca.leaseMs=1s; allowed: milliseconds from 20 to 60000",
        "orca.lease | 400 | Unknown key orca.lease; allowed: orca.mode, orca.replication,",
        "sslQuorum | true | ORCA does not implement sslQuorum=true"})
    void badKeyStopsTheStartAndIsNamed(String key, String value, String message) {
        try (var ensemble = Ensemble.builder().voters(1).config(key, value).build()) {
            Server server = ensemble.server(1);
            server.start();

            patiently().until(server::hasFailed);
            assertThat(server.exitStatus()).hasValue(2);
            assertThat(server.log()).contains(message).doesNotContain("\tat ");
        }
    }

    @Test
    void valuesIgnoreCaseAndSpaceAndEachIdleKeyIsMentionedOnce() {
        try (var ensemble = Ensemble.builder().voters(1).config("orca.mode", "  OrCa ").config("forceSync", "false")
                .config("localSessionsEnabled", "true").start()) {
            Server server = ensemble.server(1);

            assertThat(server.mntr().text("zk_orca_effective_mode")).contains("orca");
            assertThat(server.log()).containsOnlyOnce("localSessionsEnabled").containsOnlyOnce("still syncs");
        }
    }

    @Test
    void dynamicFileMakesOneEnsembleWithItsClientPorts() throws Exception {
        int[] clientPorts = {ports.next(), ports.next()};
        try (var first = new Installation(directory); var second = new Installation(directory.resolve("second"))) {
            Path dynamic = Files.writeString(directory.resolve("zoo.cfg.dynamic.100000000"), """
                    server.1=127.0.0.1:%d:%d:participant;127.0.0.1:%d
                    server.2=127.0.0.1:%d:%d:participant;127.0.0.1:%d
                    """.formatted(ports.next(), ports.next(), clientPorts[0], ports.next(), ports.next(),
                    clientPorts[1]));
            Files.writeString(first.data.resolve("myid"), "1 ");
            Files.writeString(second.data.resolve("myid"), "2\r\n");
            for (Installation each : List.of(first, second)) {
                each.configure("initLimit=10", "syncLimit=5", "standaloneEnabled=false",
                        "dynamicConfigFile=" + dynamic);
            }
            first.server("start");
            assertThat(first.server("status").output()).contains("running, but not serving");
            second.server("start");

            clients.connect("127.0.0.1:" + clientPorts[0]).add("/shared");
            assertThat(clients.connect("127.0.0.1:" + clientPorts[1]).exists("/shared", false)).isNotNull();
            assertThat(second.server("status").output()).isEqualTo("Mode: leader");
        }
    }

    @Test
    void onlyMemberServesThoughStandaloneIsDisabled() throws Exception {
        try (var ensemble = Ensemble.builder().voters(1).distribution(Distribution.STOCK_3_9)
                .config("standaloneEnabled", "false")
                .config("server.1", "127.0.0.1:" + ports.next() + ":" + ports.next()).start()) {
            Server server = ensemble.server(1);
            clients.connect(server.address()).add("/from-stock");

            server.useDistribution(Distribution.ORCA).restart();
            ensemble.awaitServing();
            clients.connect(server.address()).add("/from-stock/from-orca");

            server.useDistribution(Distribution.STOCK_3_9).restart();
            ensemble.awaitServing();
            assertThat(clients.connect(server.address()).read("/from-stock/from-orca")).isEqualTo("old");
        }
    }

    @Test
    void serverWaitsForItsOwnNamesAndThenLeads() throws Exception {
        Path hosts = Files.writeString(directory.resolve("hosts"), "");
        try (var ensemble = Ensemble.builder().voters(2).config(2, "clientPortAddress", "clients.test")
                .config("server.2", "peers.test:" + ports.next() + ":" + ports.next()).build()) {
            ensemble.servers().forEach(server -> server.addJvmOption("-Djdk.net.hosts.file=" + hosts)
                    .addJvmOption("-Djava.security.properties=" + directory.resolve("security")));
            Files.writeString(directory.resolve("security"), "networkaddress.cache.negative.ttl=0\n");
            Server late = ensemble.server(2);
            ensemble.startAll();

            patiently().until(() -> late.log().contains("Cannot listen on clients.test"));
            Files.writeString(hosts, "127.0.0.1 clients.test\n");
            patiently().until(() -> late.log().contains("Cannot listen on peers.test"));
            assertThat(late.fourLetterWord("ruok")).isEqualTo("imok");
            Files.writeString(hosts, "127.0.0.1 clients.test peers.test\n");

            ensemble.awaitServing();
            assertThat(late.role()).isEqualTo(Role.LEADER);
        }
    }
}
