package orca.scenarios.levels;

import static orca.scenarios.levels.Sites.bytes;
import static orca.scenarios.levels.Sites.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import orca.client.Consistency;
import orca.client.OrcaClient;
import orca.client.Read;
import orca.client.ReadResult;
import orca.client.Write;
import orca.client.WriteResult;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The nearest server is behind. With so long a lease it stays in contact, and so remains the client's first choice. */
class LagIT {
    private static Sites sites;

    @BeforeAll
    static void start() {
        sites = new Sites(Map.of("orca.mode", "strong", "orca.leaseMs", "60000"));
    }

    @AfterEach
    void heal() {
        sites.ensemble.links().heal();
    }

    @AfterAll
    static void stop() {
        sites.close();
    }

    @Test
    void eachLevelLeavesTheNearestServerOnlyWhenItMust() throws Exception {
        OrcaClient writer = sites.clientNear(sites.leader);
        writer.write(Write.multi(Write.create("/a", bytes("old")), Write.create("/b", bytes("old"))));
        OrcaClient reader = sites.clientNear(sites.follower);
        OrcaClient heir = sites.clientNear(sites.follower);
        sites.ensemble.links().isolate(sites.follower);
        writer.write(Write.setData("/b", bytes("new")));
        WriteResult write = writer.write(Write.setData("/a", bytes("new")));
        assertThat(write.holders()).containsOnly((long) sites.leader.id(), (long) sites.otherFollower.id());

        assertThat(text(reader, "/a", Consistency.MONOTONIC)).isEqualTo("old");
        assertThat(text(reader, "/a", Consistency.bounded(Duration.ofMinutes(5)))).isEqualTo("old");
        ReadResult<byte[]> tight = reader.read(Read.data("/a").at(Consistency.bounded(Duration.ofMillis(1))));
        assertThat(tight.value()).isEqualTo(bytes("new"));
        assertThat(tight.redirects()).isOne();
        assertThat(text(reader, "/a", Consistency.MONOTONIC)).isEqualTo("new");
        assertThat(text(reader, "/a", Consistency.EVENTUAL)).isEqualTo("old");
        assertThat(text(reader, "/a", Consistency.READ_YOUR_WRITES)).isEqualTo("old");
        assertThat(text(reader, "/b", Consistency.MONOTONIC)).isEqualTo("old");
        assertThat(text(reader, "/b", Consistency.CAUSAL)).isEqualTo("new");

        assertThat(text(heir, "/a", Consistency.READ_YOUR_WRITES)).isEqualTo("old");
        heir.resume(writer.token());
        assertThat(text(heir, "/a", Consistency.READ_YOUR_WRITES)).isEqualTo("new");
    }

    @Test
    void deletedNodeStaysDeletedAndLeavesItsParentsList() throws Exception {
        OrcaClient writer = sites.clientNear(sites.leader);
        writer.write(Write.multi(Write.create("/parent", bytes("")), Write.create("/parent/child", bytes(""))));
        OrcaClient reader = sites.clientNear(sites.follower);
        sites.ensemble.links().isolate(sites.follower);
        writer.write(Write.delete("/parent/child"));
        Read<Boolean> child = Read.exists("/parent/child");

        assertThat(reader.read(child.at(Consistency.MONOTONIC)).value()).isTrue();
        assertThat(reader.read(child.at(Consistency.LINEARIZABLE)).value()).isFalse();
        assertThat(reader.read(Read.children("/parent").at(Consistency.MONOTONIC)).value()).isEmpty();
        assertThat(reader.read(child.at(Consistency.MONOTONIC)).value()).isFalse();
        assertThat(reader.read(child.at(Consistency.EVENTUAL)).value()).isTrue();
    }

    @Test
    void holderThatHasNotHeardOfTheCommitRedirects() throws Exception {
        OrcaClient client = sites.clientNear(sites.leader, sites.follower);
        client.write(Write.create("/list", bytes("")));
        sites.ensemble.links().isolate(sites.otherFollower);
        sites.ensemble.links().delay(sites.leader, sites.follower, Duration.ofMillis(100));
        var children = new AtomicInteger();

        await().atMost(Sites.PATIENCE).pollInterval(Duration.ofMillis(1)).until(() -> {
            client.write(Write.create("/list/" + children.incrementAndGet(), bytes("")));
            ReadResult<List<String>> list = client.read(Read.children("/list").at(Consistency.READ_YOUR_WRITES));
            assertThat(list.value()).hasSize(children.get());
            return list.redirects() == 1;
        });
    }

    @Test
    void readGoesElsewhereWhenTheNearestServerFreezes() throws Exception {
        OrcaClient client = sites.clientNear(sites.follower);
        sites.follower.pause();
        try {
            assertThat(client.read(Read.exists("/").at(Consistency.EVENTUAL)).server())
                    .isNotEqualTo(sites.follower.id());
        } finally {
            sites.follower.resume();
        }
    }
}
