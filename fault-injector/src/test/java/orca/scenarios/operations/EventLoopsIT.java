package orca.scenarios.operations;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.scenarios.Client;
import orca.scenarios.Clients;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.AsyncCallback.StatCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sessions on different event loops keep their own order, and hear of each other's writes. */
class EventLoopsIT {
    private static final int LOOPS = 4;
    private static final int SESSIONS = 12;
    private static final int STEPS = 500;
    /** Spans several socket writes, and several buffers of a link between servers. */
    private static final int LARGE_BYTES = 300_000;
    /** A write that failed shows in the next read, or in the count of events. */
    private static final StatCallback IGNORED = (code, path, context, stat) -> { };

    @RegisterExtension
    private final Clients clients = new Clients();

    @ParameterizedTest
    @ValueSource(strings = {"classic", "orca"})
    void pipelinedSessionsSeeTheirOwnWritesInOrderAndEveryEvent(String mode) throws Exception {
        try (Ensemble ensemble = Ensemble.builder().config("orca.mode", mode)
                .config("eventLoops", Integer.toString(LOOPS)).start()) {
            clients.connect(ensemble.connectString()).add("/shared");
            List<Session> sessions = new ArrayList<>();
            for (int i = 0; i < SESSIONS; i++) {
                Session session = new Session(clients.connect(ensemble.servers().get(i % 3).address()), "/own" + i,
                        new ConcurrentLinkedQueue<>(), new ConcurrentLinkedQueue<>());
                session.client().add(session.path());
                session.client().addWatch("/shared", event -> session.events().add(event.getZxid()),
                        AddWatchMode.PERSISTENT);
                sessions.add(session);
            }

            for (int step = 0; step < STEPS; step++) {
                for (Session session : sessions) {
                    session.writeAndRead(step);
                }
            }

            sessions.forEach(session -> session.client().settle());
            for (Session session : sessions) {
                session.client().settle();
                assertThat(List.copyOf(session.read())).isEqualTo(IntStream.range(0, STEPS).boxed().toList());
                assertThat(List.copyOf(session.events())).hasSize(SESSIONS * STEPS).isSorted();
            }
            // A loop's thread starts with its first connection.
            assertThat(threads(ensemble.awaitLeader())).filteredOn(line -> line.startsWith("\"orca-clients"))
                    .hasSize(LOOPS - 1);
        }
    }

    private record Session(Client client, String path, Queue<Integer> read, Queue<Long> events) {
        void writeAndRead(int step) {
            byte[] value = ByteBuffer.allocate(step % 100 == 0 ? LARGE_BYTES : Integer.BYTES).putInt(step).array();
            client.setData(path, value, -1, IGNORED, null);
            client.getData(path, false, (code, name, context, data, stat) ->
                    read.add(code == 0 && data.length == value.length ? ByteBuffer.wrap(data).getInt() : -1), null);
            client.setData("/shared", new byte[0], -1, IGNORED, null);
        }
    }

    private static List<String> threads(Server server) throws Exception {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Process dump = new ProcessBuilder(jcmd, Long.toString(server.pid()), "Thread.print").start();
        return dump.inputReader().lines().toList();
    }
}
