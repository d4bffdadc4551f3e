package orca.scenarios.levels;

import static orca.scenarios.levels.Sites.bytes;
import static orca.scenarios.levels.Sites.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.Map;
import orca.client.Consistency;
import orca.client.LostWriteException;
import orca.client.OrcaClient;
import orca.client.Write;
import orca.client.WriteResult;
import org.apache.zookeeper.KeeperException;
import org.junit.jupiter.api.Test;

/** With a flush interval of a minute, the leader's death takes every early write that nobody has read. */
class FailoverIT {

    @Test
    void onlyTheClientWhoseWriteWasLostIsStoppedThoughEveryServerIsPastItsVersion() throws Exception {
        try (var sites = new Sites(Map.of("orca.mode", "orca", "orca.flushMs", "60000", "orca.leaseMs", "1000"))) {
            OrcaClient loser = sites.clientNear(sites.leader);
            OrcaClient lucky = sites.clientNear(sites.leader);
            loser.write(Write.multi(Write.create("/lost", bytes("old")), Write.create("/kept", bytes("old"))));
            String token = loser.token();
            WriteResult kept = lucky.write(Write.setData("/kept", bytes("new")));
            assertThat(text(loser, "/kept", Consistency.CAUSAL)).isEqualTo("new");
            WriteResult lost = loser.write(Write.setData("/lost", bytes("new")));
            assertThat(List.of(kept.durable(), lost.durable())).containsOnly(false);
            assertThat(lost.holders()).containsOnly((long) sites.leader.id());

            sites.leader.kill();

            assertThat(text(lucky, "/kept", Consistency.READ_YOUR_WRITES)).isEqualTo("new");
            await().atMost(Sites.PATIENCE).ignoreException(KeeperException.ConnectionLossException.class).until(() ->
                    lucky.write(Write.setData("/lost", bytes("later")).durably()).version() > lost.version());
            for (Consistency level : List.of(Consistency.READ_YOUR_WRITES, Consistency.CAUSAL,
                    Consistency.LINEARIZABLE, Consistency.ENSEMBLE)) {
                assertThatThrownBy(() -> text(loser, "/lost", level)).isInstanceOfSatisfying(LostWriteException.class,
                        loss -> assertThat(loss.survivedThrough()).isEqualTo(kept.version()));
            }
            assertThatThrownBy(() -> loser.write(Write.delete("/kept"))).isInstanceOf(LostWriteException.class);
            assertThatThrownBy(loser::token).isInstanceOf(LostWriteException.class);
            assertThat(text(loser, "/kept", Consistency.MONOTONIC)).isEqualTo("new");

            loser.acceptLostWrites();
            assertThat(text(loser, "/lost", Consistency.LINEARIZABLE)).isEqualTo("later");
            sites.connect(sites.follower.address()).resume(token);
        }
    }
}
