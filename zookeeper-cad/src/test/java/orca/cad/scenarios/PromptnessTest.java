package orca.cad.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import orca.cad.Mode;
import orca.cad.Replication;
import orca.cad.sim.Client;
import orca.cad.sim.Server;
import orca.cad.sim.SimulatedCluster;

/** With every timer far away, only messages can make progress: a wake-up that the core forgets shows as a stall. */
class PromptnessTest {

    @Property(tries = 300, seed = "1")
    void noCallInAHealthyClusterWaitsForATimer(@ForAll Mode mode, @ForAll Replication replication,
            @ForAll @IntRange(min = 1, max = 5) int voters, @ForAll @IntRange(min = 1, max = 5) int activeSet,
            @ForAll long seed, @ForAll @Size(max = 40) List<@IntRange(max = 9_999) Integer> steps) {
        var cluster = SimulatedCluster.builder(voters, mode).observers(1).jitter(seed).silence(Duration.ofMinutes(1))
                .set("orca.replication", replication).set("orca.activeSet", activeSet)
                .set("orca.leaseMs", 60_000).set("orca.flushMs", 60_000).start();
        List<Client> clients = cluster.servers().stream().map(Server::connect).toList();

        List<CompletableFuture<String>> calls = new ArrayList<>();
        for (int step : steps) {
            Client client = clients.get(step / 3 % clients.size());
            calls.add(switch (step % 3) {
                case 0 -> client.read("/a");
                case 1 -> client.write("/a", "1");
                default -> client.writeConditionally("/a", "1");
            });
            cluster.runFor(Duration.ofNanos(200L * step));
        }
        cluster.runFor(Duration.ofMillis(200));

        assertThat(calls).allSatisfy(call -> assertThat(call).isCompleted());
    }
}
