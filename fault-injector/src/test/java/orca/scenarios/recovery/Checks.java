package orca.scenarios.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.EnsembleBuilder;
import orca.faults.ensemble.Server;
import orca.scenarios.Client;
import org.apache.zookeeper.data.Stat;
import org.awaitility.core.ConditionFactory;

/** What the recovery scenarios ask of servers. */
final class Checks {
    private Checks() {}

    /** No peer is given up for being slow, so a busy machine changes no role. */
    static EnsembleBuilder patientEnsemble(String mode) {
        return Ensemble.builder().config(Map.of("orca.mode", mode, "tickTime", "1000", "initLimit", "180",
                "syncLimit", "180", "maxSessionTimeout", "600000"));
    }

    static ConditionFactory soon() {
        return await().atMost(Duration.ofMinutes(2)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(20));
    }

    /** Waits until a counter has not moved for a second. */
    static void awaitStandstill(Callable<Integer> counter) {
        AtomicInteger last = new AtomicInteger(-1);
        soon().during(Duration.ofSeconds(1)).until(counter, now -> last.getAndSet(now) == now);
    }

    static void awaitLog(Server server, String text) {
        soon().untilAsserted(() -> assertThat(server.log()).contains(text));
    }

    static long index(Server server, String kind) {
        return server.mntr().number("zk_orca_" + kind + "_index").orElseThrow();
    }

    static Path files(Server server) {
        return server.dataDirectory().resolve("version-2");
    }

    static List<Path> files(Server server, String prefix) throws IOException {
        try (Stream<Path> files = Files.list(files(server))) {
            return files.filter(file -> file.getFileName().toString().startsWith(prefix)).toList();
        }
    }

    /** Waits for every server to serve, and returns the znodes on which they all agree. */
    static Map<String, Stat> identicalReplicas(Ensemble ensemble) throws Exception {
        ensemble.awaitServing(ensemble.servers(), Duration.ofMinutes(2));
        List<Map<String, Stat>> replicas = new ArrayList<>();
        for (Server server : ensemble.servers()) {
            try (var client = Client.connect(server)) {
                replicas.add(client.topLevel());
            }
        }
        assertThat(replicas).containsOnly(replicas.get(0));
        return replicas.get(0);
    }
}
