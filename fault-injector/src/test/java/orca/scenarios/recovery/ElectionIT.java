package orca.scenarios.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Properties;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(300)
class ElectionIT {
    @Test
    void loneServerKeepsAskingInFewLinesAndSurvivesATruncatedVote() throws IOException {
        try (var ensemble = Ensemble.builder().build()) {
            Server server = ensemble.server(1);
            server.start();
            Checks.soon().until(() -> server.log().split("Notification time out").length > 4);
            assertThat(server.log()).contains("Cannot open channel to 2", "Notification time out: 2000")
                    .doesNotContain("\tat ");

            try (Socket peer = connectAs(3, server)) {
                var out = new DataOutputStream(peer.getOutputStream());
                for (int bytes : new int[] {30, 40}) {
                    out.writeInt(bytes);
                    out.write(new byte[bytes]);
                }

                Checks.awaitLog(server, "3 (n.sid)");
            }
        }
    }

    /** Left to its timer, the server would repeat its vote only every two seconds. */
    @Test
    void worseVoteIsAnsweredAtOnce() throws IOException {
        try (var ensemble = Ensemble.builder().build(); Socket peer = connectAs(3, looking(ensemble.server(2)))) {
            var in = new DataInputStream(peer.getInputStream());
            long startNanos = System.nanoTime();
            for (int i = 0; i < 40; i++) {
                vote(peer, 1);

                assertThat(ByteBuffer.wrap(in.readNBytes(in.readInt())).getLong(Integer.BYTES)).isEqualTo(2);
                assertThat(Duration.ofNanos(System.nanoTime() - startNanos)).isLessThan(Duration.ofSeconds(20));
            }
        }
    }

    @Test
    void voteThatHasMovedToAnUnknownServerNoLongerCounts() throws IOException {
        try (var ensemble = Ensemble.builder().voters(5).build()) {
            Server server = looking(ensemble.server(1));
            try (Socket third = connectAs(3, server); Socket fourth = connectAs(4, server);
                    Socket fifth = connectAs(5, server)) {
                vote(fourth, 5);
                vote(fourth, 9);
                Checks.awaitLog(server, "non-cluster member sid 9");
                vote(fifth, 5);
                Checks.soon().during(Duration.ofSeconds(1)).atMost(Duration.ofSeconds(10))
                        .until(() -> !server.log().contains("FOLLOWING"));

                vote(third, 5);
                Checks.awaitLog(server, "FOLLOWING");
            }
        }
    }

    @Test
    void winnerWhoseVoterMovesOnDoesNotWaitOutInitLimit() throws IOException {
        try (var ensemble = Checks.patientEnsemble("classic").build()) {
            Server server = looking(ensemble.server(2));
            try (Socket third = connectAs(3, server)) {
                vote(third, 2);
                Checks.awaitLog(server, "LEADING");
                Checks.soon().during(Duration.ofMillis(500)).until(() -> !server.log().contains("chosen another"));

                vote(third, 3);

                Checks.soon().until(() -> server.log().split("New election").length > 2);
            }
        }
    }

    private static Server looking(Server server) {
        server.start();
        Checks.awaitLog(server, "Notification time out");
        return server;
    }

    private static Socket connectAs(long id, Server server) throws IOException {
        var peer = new Socket(InetAddress.getLoopbackAddress(), electionPort(server));
        peer.setTcpNoDelay(true);
        new DataOutputStream(peer.getOutputStream()).writeLong(id);
        return peer;
    }

    /** As a server that is looking, in the first round, for a leader with no history. */
    private static void vote(Socket peer, long leader) throws IOException {
        peer.getOutputStream().write(ByteBuffer.allocate(44).putInt(40).putInt(0).putLong(leader).putLong(0).putLong(1)
                .putLong(0).putInt(1).array());
    }

    private static int electionPort(Server server) throws IOException {
        var config = new Properties();
        try (var in = Files.newInputStream(server.dataDirectory().resolveSibling("zoo.cfg"))) {
            config.load(in);
        }
        return Integer.parseInt(config.getProperty("server." + server.id()).split(":")[2]);
    }
}
