package orca.scenarios.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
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

            try (var peer = new Socket(InetAddress.getLoopbackAddress(), electionPort(server))) {
                var out = new DataOutputStream(peer.getOutputStream());
                out.writeLong(3);
                for (int bytes : new int[] {30, 40}) {
                    out.writeInt(bytes);
                    out.write(new byte[bytes]);
                }

                Checks.awaitLog(server, "3 (n.sid)");
            }
        }
    }

    private static int electionPort(Server server) throws IOException {
        var config = new Properties();
        try (var in = Files.newInputStream(server.dataDirectory().resolveSibling("zoo.cfg"))) {
            config.load(in);
        }
        return Integer.parseInt(config.getProperty("server." + server.id()).split(":")[2]);
    }
}
