package orca.scenarios.operations;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static orca.scenarios.Clients.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import orca.faults.ensemble.Distribution;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.scenarios.Client;
import orca.scenarios.Clients;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs.Ids;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Puts what operators see of ORCA beside what they see of stock 3.4.14, on a follower (1) and a leader (2). */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LikeStockIT {
    private final Clients clients = new Clients();
    private final List<Ensemble> ensembles = new ArrayList<>();
    private Ensemble orca;
    private Ensemble stock;

    @BeforeAll
    void startBoth() throws Exception {
        orca = start(Distribution.ORCA);
        stock = start(Distribution.STOCK_3_4);
        for (Ensemble ensemble : ensembles) {
            ensemble.awaitServing();
            for (Server server : ensemble.servers()) {
                Client zk = clients.connect(server.address());
                String path = zk.create("/" + server.id(), new byte[3], Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);
                zk.getData(path, true, null);
            }
        }
    }

    @AfterAll
    void stopBoth() {
        ensembles.forEach(Ensemble::close);
        clients.afterEach(null);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ruok", "isro", "gtmk", "stmk\0\0\0\0\0\0\1\2", "srvr", "stat", "mntr", "conf", "cons",
        "envi", "dump", "wchs", "wchc", "wchp", "crst", "srst"})
    void fourLetterWordHasTheLinesThatStockGives(String word) throws IOException {
        for (int id = 1; id <= 2; id++) {
            assertThat(shapes(orca.server(id), word)).isNotEmpty().isEqualTo(shapes(stock.server(id), word));
        }
    }

    @Test
    void jmxHasTheBeansAndAttributesThatStockHas() {
        patiently().untilAsserted(() -> {
            for (int id = 1; id <= 2; id++) {
                List<String> ours = Files.readAllLines(beans(orca.server(id)));
                assertThat(ours).anyMatch(line -> line.endsWith("InMemoryDataTree WatchCount=1"))
                        .anyMatch(line -> line.endsWith(" NumAliveConnections=1"))
                        .noneMatch(line -> line.startsWith("unreadable"));
                assertThat(names(ours)).isEqualTo(names(Files.readAllLines(beans(stock.server(id)))));
            }
        });
    }

    @Test
    void quotaIsCountedAndExceedingItIsLogged() throws Exception {
        // Its own ensemble, since further sessions would change what the other tests compare.
        try (var single = Ensemble.builder().voters(1).config("orca.mode", "orca").start()) {
            Client zk = clients.connect(single.connectString());
            zk.add("/app", "");
            zk.add("/zookeeper/quota/app");
            zk.add("/zookeeper/quota/app/zookeeper_limits", "count=2,bytes=-1");
            zk.add("/zookeeper/quota/app/zookeeper_stats", "count=0,bytes=0");
            zk.add("/app/a", "12");
            assertThat(single.server(1).log()).doesNotContain("Quota exceeded");

            zk.add("/app/b", "345");

            assertThat(new String(zk.getData("/zookeeper/quota/app/zookeeper_stats", false, null), UTF_8))
                    .isEqualTo("count=3,bytes=5");
            assertThat(single.server(1).log()).contains("Quota exceeded: /app count=3 limit=2");
        }
    }

    private Ensemble start(Distribution distribution) throws IOException {
        Ensemble ensemble = Ensemble.builder().distribution(distribution).voters(2).build();
        ensembles.add(ensemble);
        for (Server server : ensemble.servers()) {
            Files.createDirectories(server.dataDirectory());
            server.addJvmOption(BeanDumper.option(beans(server))).start();
        }
        return ensemble;
    }

    private static Path beans(Server server) {
        return server.logFile().resolveSibling("beans");
    }

    private static Set<String> names(List<String> attributes) {
        return attributes.stream().map(line -> line.replaceAll("( \\w+)=.*", "$1").replaceAll("0x\\w+", "ID"))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The kinds of line in the answer, without numbers, places, times and ORCA's own additions. */
    private static Set<String> shapes(Server server, String word) throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), server.clientPort())) {
            socket.getOutputStream().write(word.getBytes(ISO_8859_1));
            return new String(socket.getInputStream().readAllBytes(), UTF_8).lines()
                    .filter(line -> !line.matches("(zk_orca_|orca\\.|forceSync=).*"))
                    // Both list the socket that asks among their clients.
                    .map(line -> line.replaceAll(".*LearnerSessionTracker@.*", "Only the leader tracks sessions.")
                            .replaceAll("^(data\\w*Dir|java\\.class\\.path)=.*", "$1")
                            .replaceAll("lop=\\w+", "lop").replaceAll("expire at .*", "expire at")
                            .replaceAll("0x\\w+|-?\\d+", "N"))
                    .collect(Collectors.toCollection(TreeSet::new));
        }
    }
}
