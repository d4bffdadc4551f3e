package orca.wide;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import orca.compare.Contender;
import orca.compare.Jvm;
import orca.compare.Trial;
import orca.faults.ensemble.Distribution;
import orca.faults.ensemble.Server;
import orca.load.ClosedLoop;
import orca.load.Operation;
import orca.load.Outcome;
import orca.load.Records;
import org.apache.curator.framework.recipes.locks.InterProcessLock;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs.Ids;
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
            earlyWatchIsCaught(rig);
            missingZnodeAndMissingSnapshotAreCaught(rig);
        }
    }

    @Test
    void lockThatAdmitsEveryoneIsCaught() {
        var holders = new AtomicInteger();
        var open = (InterProcessLock) Proxy.newProxyInstance(getClass().getClassLoader(),
                new Class<?>[] {InterProcessLock.class}, (proxy, method, arguments) -> true);
        Callable<Outcome> lane = () -> Locks.takeTurn(open, holders);

        await().until(() -> ClosedLoop.runBlocking(Collections.nCopies(10, lane), BRIEFLY).errors()
                .containsKey("TWO_HOLDERS"));
    }

    private static void earlyWatchIsCaught(Rig rig) throws Exception {
        Operation write = rig.records("/watched", 1, 10).update(0);
        var writing = new AtomicBoolean(true);
        var meddler = CompletableFuture.runAsync(() -> {
            while (writing.get()) {
                var answer = new CompletableFuture<Outcome>();
                write.start(rig.sessions().get(0), answer::complete);
                answer.join();
                // Seldom enough that the server is found quiet in between.
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
            }
        });
        try {
            assertThatThrownBy(() -> Calls.watches(rig, Duration.ofMinutes(1)))
                    .hasMessageContaining("fired before its znode was written");
        } finally {
            writing.set(false);
            meddler.join();
        }
    }

    private static void missingZnodeAndMissingSnapshotAreCaught(Rig rig) throws Exception {
        Server server = rig.trial().ensemble().server(1);
        long nodes = server.mntr().number("zk_znode_count").orElseThrow();
        rig.sessions().get(0).create(rig.records().path(0), null, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
        rig.trial().disconnect();
        server.kill();
        server.configure("snapCount", "100000000");

        assertThatThrownBy(() -> Restarts.restart(rig, List.of(server), nodes + 2, Duration.ofSeconds(2)))
                .hasMessageContaining("Waited in vain");

        rig.trial().connect(1);
        assertThatThrownBy(() -> Trees.snapshot(rig, BRIEFLY)).hasMessageContaining("took no snapshot");
    }
}
