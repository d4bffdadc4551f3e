package orca.scenarios.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static orca.scenarios.Clients.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.util.Map;
import java.util.stream.Collectors;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Mntr;
import orca.scenarios.Client;
import orca.scenarios.Clients;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PrometheusIT {
    @RegisterExtension
    final SparePorts ports = new SparePorts();
    @RegisterExtension
    final Clients clients = new Clients();
    private final int port = ports.next();

    @Test
    void endpointShowsEveryLineOfMntrAndSaysWhenTheServerIsNotServing() throws Exception {
        String provider = "org.apache.zookeeper.metrics.prometheus.PrometheusMetricsProvider";
        try (var ensemble = Ensemble.builder().voters(2).config("orca.mode", "orca")
                .config(2, "metricsProvider.className", provider).config(2, "metricsProvider.httpHost", "127.0.0.1")
                .config(2, "metricsProvider.httpPort", "" + port).start()) {
            Client zk = clients.connect(ensemble.server(2).address());
            zk.add("/counted");
            long zxid = zk.exists("/counted", false).getMzxid();

            Map<String, Double> samples = scrape();

            Mntr mntr = ensemble.server(2).mntr();
            assertThat(samples).containsEntry("orca_serving", 1.0).containsEntry("orca_reads_served_total", 1.0)
                    .containsEntry("orca_durable_index", (double) zxid).containsEntry("synced_followers", 1.0)
                    .containsEntry("znode_count", (double) mntr.number("zk_znode_count").orElseThrow());
            assertThat(mntr.values().keySet()).filteredOn(line -> mntr.number(line).isPresent())
                    .allSatisfy(line -> assertThat(samples.keySet())
                            .containsAnyOf(line.substring(3), line.substring(3) + "_total"));
            assertThat(samples.keySet()).anyMatch(name -> name.startsWith("jvm_memory_used_bytes"))
                    .anyMatch(name -> name.matches("orca_info.*effective_mode=\"orca\".*server_state=\"leader\".*"));

            ensemble.server(1).kill();
            patiently().untilAsserted(() -> assertThat(scrape()).containsEntry("orca_serving", 0.0));
        }
    }

    private Map<String, Double> scrape() throws IOException {
        try (InputStream in = URI.create("http://127.0.0.1:" + port + "/metrics").toURL()
                .openConnection(Proxy.NO_PROXY).getInputStream()) {
            return new String(in.readAllBytes(), UTF_8).lines().filter(line -> !line.startsWith("#"))
                    .collect(Collectors.toMap(line -> line.substring(0, line.lastIndexOf(' ')),
                            line -> Double.valueOf(line.substring(line.lastIndexOf(' ')))));
        }
    }
}
