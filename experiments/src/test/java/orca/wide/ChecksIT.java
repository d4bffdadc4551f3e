package orca.wide;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import orca.compare.Contender;
import orca.compare.Jvm;
import orca.compare.Trial;
import orca.faults.ensemble.Distribution;
import orca.load.Records;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;

/** The cases' checks, each shown work that was not done. */
class ChecksIT {
    private static final Duration BRIEFLY = Duration.ofMillis(100);

    @Test
    void workThatWasNotDoneIsCaught() throws Exception {
        var plan = new WidePlan(List.of(), List.of(), 10, Duration.ZERO, BRIEFLY, 1, List.of());
        var records = new Records("/ycsb", 10, 100);
        // It promises to wait for its disk, and does not.
        var liar = new Contender("liar", Distribution.STOCK_3_4, Contender.BASE_NO_SYNC.config(),
                Contender.BASE.canLose());
        try (var trial = new Trial(liar, 1, new Jvm(128, List.of()))) {
            var rig = new Rig(trial, Bench.SHARED, plan, records);
            rig.start();
            ZooKeeper session = rig.sessions().get(0);

            assertThatThrownBy(() -> SlowDisks.delayedBy(60_000).measure(rig, BRIEFLY))
                    .hasMessageContaining("quicker than an fsync");
            assertThatThrownBy(() -> Churn.requireNoChildren(rig, "/ycsb")).hasMessageContaining("WRONG_ANSWER");
            session.setData(records.path(0), new byte[99], -1);
            assertThatThrownBy(() -> rig.loop(rig.sessions(), (client, done) -> records
                    .read(client.equals(session) ? 0 : 1).start(client, done), BRIEFLY))
                    .hasMessageContaining("WRONG_ANSWER");
            session.delete(records.path(0), -1);
            assertThatThrownBy(() -> Calls.children(rig, BRIEFLY)).hasMessageContaining("WRONG_ANSWER");
            assertThatThrownBy(() -> Calls.multi(rig, BRIEFLY)).hasMessageContaining("NONODE");
        }
    }
}
