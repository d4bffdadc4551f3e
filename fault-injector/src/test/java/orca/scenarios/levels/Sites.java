package orca.scenarios.levels;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import orca.client.Consistency;
import orca.client.OrcaClient;
import orca.client.Read;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;

/** Three servers that bear a long partition, and clients that sit nearer to some of them than to the rest. */
final class Sites implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Duration FAR = Duration.ofMillis(40);

    final Ensemble ensemble;
    final Server leader;
    final Server follower;
    final Server otherFollower;
    private final List<OrcaClient> clients = new ArrayList<>();

    Sites(Map<String, String> config) {
        ensemble = Ensemble.builder().proxiedLinks()
                .config(Map.of("tickTime", "200", "initLimit", "150", "syncLimit", "600"))
                .config("maxSessionTimeout", "600000").config(config).start();
        leader = ensemble.awaitLeader();
        follower = ensemble.followers().get(0);
        otherFollower = ensemble.followers().get(1);
    }

    /** Returns once its eventual reads stay near, and it can reach the leader. */
    OrcaClient clientNear(Server... near) throws Exception {
        OrcaClient client = connect(ensemble.servers().stream().map(server -> List.of(near).contains(server)
                ? server.address() : ensemble.links().distantAddress(server, FAR)).collect(Collectors.joining(",")));
        List<Long> ids = Stream.of(near).map(server -> (long) server.id()).toList();
        var nearInARow = new AtomicInteger();
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(5)).until(() -> {
            boolean stayed = ids.contains(client.read(Read.exists("/").at(Consistency.EVENTUAL)).server());
            return nearInARow.updateAndGet(count -> stayed ? count + 1 : 0) >= 20
                    && client.read(Read.exists("/").at(Consistency.LINEARIZABLE)).server() == leader.id();
        });
        return client;
    }

    OrcaClient connect(String connectString) throws Exception {
        OrcaClient client = OrcaClient.builder(connectString).timeout(PATIENCE).sessionTimeout(PATIENCE).connect();
        clients.add(client);
        return client;
    }

    static String text(OrcaClient client, String path, Consistency level) throws Exception {
        return new String(client.read(Read.data(path).at(level)).value(), UTF_8);
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    @Override
    public void close() {
        ensemble.links().heal();
        clients.forEach(OrcaClient::close);
        ensemble.close();
    }
}
