package orca.scenarios.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.faults.machine.Machines;
import orca.faults.machine.PowerCuts;
import orca.scenarios.Client;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A server whose disk fails it stops, and comes back whole. */
@Timeout(400)
class BadDiskIT {
    private static final int EXIT_FAILED = 10;

    @Test
    void fullDiskStopsThatServerWhichRejoinsWholeOnceThereIsRoom(@TempDir Path home) throws Exception {
        var builder = Checks.patientEnsemble("classic").config("preAllocSize", "64");
        try (var machines = new Machines(builder, home, PowerCuts.bestAvailable())) {
            Ensemble ensemble = machines.ensemble();
            ensemble.startAll();
            ensemble.awaitServing();
            Server full = ensemble.awaitLeader();
            List<Server> others = ensemble.followers();
            int acknowledged;
            try (var load = new Load(others.get(0), "/load", 1000)) {
                load.write(20);
                machines.setDiskFull(full, true);
                load.start(Integer.MAX_VALUE);
                Checks.soon().until(full::hasFailed);
                acknowledged = load.stop();
            }
            assertThat(full.exitStatus()).hasValue(EXIT_FAILED);
            assertThat(full.log()).contains("No space left on device", Checks.files(full).toString());
            ensemble.awaitServing(others, Duration.ofMinutes(2));
            try (var client = Client.connect(others.get(0))) {
                client.add("/meanwhile");
            }

            machines.setDiskFull(full, false);
            full.start();

            Map<String, Stat> znodes = Checks.identicalReplicas(ensemble);
            assertThat(znodes).containsKey("/meanwhile");
            assertThat(znodes.get("/load").getVersion()).isGreaterThanOrEqualTo(acknowledged);
        }
    }

    @Test
    void damagedServerRefusesToStartAndItsRemedyWorks() throws Exception {
        try (var ensemble = Checks.patientEnsemble("classic").start();
                var load = new Load(ensemble.awaitLeader(), "/load", 100)) {
            Server damaged = ensemble.followers().get(0);
            load.write(40);
            damaged.stop();
            Path log = Checks.files(damaged, "log.").get(0);
            try (var file = FileChannel.open(log, StandardOpenOption.WRITE)) {
                file.write(ByteBuffer.wrap(new byte[] {1, 2, 3}), 1000);
            }

            damaged.start();

            Checks.soon().until(damaged::hasFailed);
            assertThat(damaged.log()).contains(log + " at offset", "move this server's version-2 directories aside");
            Files.move(Checks.files(damaged), damaged.dataDirectory().resolve("damaged"));
            damaged.start();
            assertThat(Checks.identicalReplicas(ensemble).get("/load").getVersion()).isEqualTo(40);
        }
    }
}
