package orca.scenarios.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import orca.faults.ensemble.Server;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(300)
class RolloverIT {
    /** An epoch ends ten million zxids before its counter would overflow. */
    private static final long NEAR_THE_END = 0xffff_ffffL - 10_000_000 - 20;

    @Test
    void epochThatRunsOutOfZxidsIsFollowedByAnotherAndNothingIsLost() throws Exception {
        try (var ensemble = Checks.patientEnsemble("classic").voters(1).start()) {
            Server server = ensemble.server(1);
            server.stop();
            // Only its name says where a snapshot stands.
            Path empty = Checks.files(server).resolve("snapshot.0");
            Files.move(empty, empty.resolveSibling("snapshot." + Long.toHexString(NEAR_THE_END)));
            server.start();

            try (var load = new Load(ensemble.awaitLeader(), "/load", 10)) {
                load.start(50).finish();
                int version = load.readOnceReconnected();
                assertThat(version).isBetween(load.acknowledged(), 49);
                load.start(5).finish();
                server.kill();
                server.start();

                Stat stat = Checks.identicalReplicas(ensemble).get("/load");
                assertThat(stat.getVersion()).isEqualTo(version + 5);
                assertThat(stat.getMzxid()).isEqualTo(0x1_0000_0005L);
            }
        }
    }
}
