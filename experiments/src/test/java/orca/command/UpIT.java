package orca.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import orca.cad.Mode;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpIT {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @TempDir
    private Path directory;

    @Test
    void orcaModeServesTheStockClientUntilControlC() throws Exception {
        try (Job up = Job.orca(directory, "up", "--mode", "orca")) {
            String[] addresses = up.awaitConnectString().split(",");
            List<ProcessHandle> servers = up.children();
            assertThat(up.out()).contains(Mode.ORCA.promise()).containsOnlyOnce("| leader").contains("| follower");

            create(addresses[0], "first");
            assertThat(addresses).hasSize(3).allSatisfy(address -> assertThat(read(address)).isEqualTo("first"));
            await().atMost(PATIENCE).untilAsserted(() -> assertThat(Invocation.of("status", String.join(",", addresses))
                    .out().lines()).filteredOn(row -> row.matches(".*\\| orca +(\\| 0x\\w{9,} ){3}\\| held .*"))
                    .hasSize(3));

            up.pressControlC();

            assertThat(up.awaitExit()).isEqualTo(130);
            assertThat(servers).hasSize(3).noneMatch(ProcessHandle::isAlive);
            assertThat(Job.scratch(directory)).isEmptyDirectory();
            assertThat(up.out()).doesNotContain("exited");
            assertThat(up.err()).isEmpty();
        }
    }

    @Test
    void deadLeaderIsReplacedAndSigtermStopsTheRest() throws Exception {
        try (Job up = Job.orca(directory, "up")) {
            String connectString = up.awaitConnectString();
            List<ProcessHandle> servers = up.children();
            assertThat(up.out()).contains(Mode.LINEARIZABLE.promise());
            long leader = Long.parseLong(up.awaitOutput("leader +\\| +(\\d+)"));
            String leaderAddress = up.awaitOutput("(\\S+) +\\| leader");

            servers.stream().filter(server -> server.pid() == leader).forEach(ProcessHandle::destroyForcibly);

            up.awaitOutput("server \\d exited with status 137");
            up.awaitOutput("server \\d is now leader");
            try (Job status = Job.orca(directory, "status", connectString)) {
                assertThat(status.awaitExit()).isOne();
                assertThat(status.out()).contains("| leader", "| linearizable");
                assertThat(status.err()).contains(leaderAddress + " did not answer");
            }

            up.signal("TERM");

            assertThat(up.awaitExit()).isEqualTo(143);
            assertThat(servers).hasSize(3).noneMatch(ProcessHandle::isAlive);
        }
    }

    @Test
    void dataDirectoryIsReusedButNeverShared() throws Exception {
        String[] standalone = {"up", "--mode", "orca", "--servers", "1", "--data", "my data"};
        try (Job up = Job.orca(directory, standalone)) {
            create(up.awaitConnectString(), "kept");
            List<ProcessHandle> servers = up.children();
            assertThat(up.out()).contains("| standalone");
            assertRefused("in use", standalone);

            up.signal("INT");

            assertThat(up.awaitExit()).isEqualTo(130);
            assertThat(servers).hasSize(1).noneMatch(ProcessHandle::isAlive);
        }
        assertRefused("not 3", "up", "--data", "my data");
        try (Job up = Job.orca(directory, standalone)) {
            assertThat(read(up.awaitConnectString())).isEqualTo("kept");
        }
    }

    private void assertRefused(String reason, String... arguments) throws Exception {
        try (Job refused = Job.orca(directory, arguments)) {
            assertThat(refused.awaitExit()).isOne();
            assertThat(refused.err()).hasLineCount(1).contains("my data", reason);
        }
    }

    private static void create(String address, String value) throws Exception {
        try (ZooKeeper client = connect(address)) {
            client.create("/node", value.getBytes(UTF_8), Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        }
    }

    private static String read(String address) throws Exception {
        try (ZooKeeper client = connect(address)) {
            return new String(client.getData("/node", false, null), UTF_8);
        }
    }

    private static ZooKeeper connect(String address) throws Exception {
        var client = new ZooKeeper(address, 30_000, event -> { });
        await().atMost(PATIENCE).until(() -> client.getState().isConnected());
        return client;
    }
}
