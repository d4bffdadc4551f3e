package orca.scenarios.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import orca.faults.agent.Agent;
import orca.faults.agent.Controls;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Role;
import orca.faults.ensemble.Server;
import orca.scenarios.Client;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A server or a disk stands still, while more is written than any server's heap could hold. */
@Timeout(400)
class StallIT {
    private static final int FLOOD_MEGABYTES = 160;
    private static final int FOREVER = Integer.MAX_VALUE;
    private static final Duration SESSION_TIMEOUT = Duration.ofSeconds(8);

    private final Map<Server, Controls> disks = new HashMap<>();
    private Ensemble ensemble;
    private Server leader;
    private Server follower;

    /** With the agent alone, since the disks of {@code Machines} copy or limit what is written. */
    @BeforeEach
    void start() throws IOException {
        ensemble = Checks.patientEnsemble("orca")
                .jvmOptions(List.of("-Xmx128m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")).build();
        for (Server server : ensemble.servers()) {
            Path controls = Files.createDirectories(server.dataDirectory()).resolveSibling("controls");
            disks.put(server, new Controls(controls));
            Agent.install(controls.resolveSibling("agent.jar"), controls).forEach(server::addJvmOption);
        }
        ensemble.startAll();
        ensemble.awaitServing();
        leader = ensemble.awaitLeader();
        follower = ensemble.followers().get(0);
    }

    @AfterEach
    void stop() {
        ensemble.close();
    }

    @Test
    void stalledFollowerIsDroppedAndCatchesUpInOneGoHoweverMuchIsWrittenMeanwhile() throws Exception {
        try (var load = new Load(leader, "/load", Load.MEGABYTE)) {
            follower.pause();
            load.write(FLOOD_MEGABYTES);
            String transfer = "Server " + follower.id() + " is at";
            int before = leader.log().length();

            disks.get(follower).setSyncDelayMillis(300);
            follower.resume();
            Checks.soon().until(() -> leader.log().substring(before).contains(transfer));
            disks.get(follower).setSyncDelayMillis(FOREVER);
            load.write(50);
            disks.get(follower).setSyncDelayMillis(0);

            assertAllHave(load);
            assertThat(leader.log()).containsOnlyOnce("too far behind");
            assertThat(leader.log().substring(before)).containsOnlyOnce(transfer);
        }
    }

    @Test
    void followerWithAStalledDiskLeavesAndComesBack() throws Exception {
        try (var load = new Load(leader, "/load", Load.MEGABYTE)) {
            disks.get(follower).setSyncDelayMillis(FOREVER);

            load.write(FLOOD_MEGABYTES);

            Checks.soon().until(() -> follower.role() == Role.NOT_SERVING);
            disks.get(follower).setSyncDelayMillis(0);
            assertAllHave(load);
        }
    }

    @Test
    void leaderWithAStalledDiskHoldsWritersBackAndStillAnswersReads() throws Exception {
        try (var load = new Load(leader, "/load", Load.MEGABYTE); var reader = Client.connect(leader)) {
            disks.get(leader).setSyncDelayMillis(FOREVER);

            load.start(FLOOD_MEGABYTES).awaitMore(10);
            Checks.awaitStandstill(load::acknowledged);

            assertThat(load.acknowledged()).isLessThan(FLOOD_MEGABYTES / 4)
                    .isLessThanOrEqualTo(reader.exists("/load", false).getVersion());
            disks.get(leader).setSyncDelayMillis(0);
            load.awaitMore(10);
            load.stop();
            assertAllHave(load);
        }
    }

    @Test
    void writerWhoseSocketIsNotBeingReadKeepsItsConnection() throws Exception {
        try (var writer = Client.connect(follower.address(), SESSION_TIMEOUT)) {
            writer.add("/flood");
            disks.get(leader).setSyncDelayMillis(FOREVER);
            Queue<Integer> codes = new ConcurrentLinkedQueue<>();
            for (int i = 0; i < 30; i++) {
                writer.setData("/flood", new byte[Load.MEGABYTE], -1, (code, path, context, stat) -> codes.add(code),
                        null);
            }

            Checks.soon().during(SESSION_TIMEOUT).until(() -> codes.size() < 30);
            disks.get(leader).setSyncDelayMillis(0);

            Checks.soon().until(() -> codes.size() == 30);
            assertThat(codes).containsOnly(Code.OK.intValue());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneStalledDiskStallsNoFreshReadAndExpiresNoSession(boolean ofTheLeader) throws Exception {
        Server slow = ofTheLeader ? leader : follower;
        try (var idle = Client.connect(slow.address(), SESSION_TIMEOUT); var here = Client.connect(slow);
                var there = Client.connect(ofTheLeader ? follower : leader)) {
            idle.create("/held", new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL);
            disks.get(slow).setSyncDelayMillis(FOREVER);

            Checks.soon().during(SESSION_TIMEOUT.plusSeconds(2)).until(() -> {
                for (Client writer : List.of(here, there)) {
                    Stat written = writer.setData("/held", new byte[1], -1);
                    assertThat(writer.exists("/held", false)).isEqualTo(written);
                    assertThat((writer.equals(here) ? there : here).exists("/held", false)).isEqualTo(written);
                }
                return true;
            });

            assertThat(Checks.index(slow, "persisted")).isLessThan(Checks.index(slow, "durable"));
            assertThat(idle.getState().isAlive()).isTrue();
        }
    }

    private void assertAllHave(Load load) throws Exception {
        assertThat(Checks.identicalReplicas(ensemble).get("/load").getVersion()).isEqualTo(load.acknowledged());
    }
}
