package orca.wide;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import orca.load.ClosedLoop;
import orca.load.LoadException;
import orca.load.Outcome;
import orca.load.Sessions;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.recipes.locks.InterProcessLock;
import org.apache.curator.framework.recipes.locks.InterProcessMutex;
import org.apache.curator.retry.RetryNTimes;

/** Curator clients that queue for one {@link InterProcessMutex}. An operation is one hand-off. */
final class Locks {
    private static final int PATIENCE_SECONDS = 30;
    private static final Outcome TIMED_OUT = new Outcome("LOCK_TIMED_OUT", true);
    private static final Outcome SHARED = new Outcome("TWO_HOLDERS", true);

    private Locks() {}

    static List<Reading> measure(Rig rig, Duration duration) throws InterruptedException {
        String path = rig.records("/locks", 1, 0).path(0);
        List<String> addresses = rig.trial().addresses();
        List<CuratorFramework> clients = IntStream.range(0, WidePlan.SESSIONS).mapToObj(number ->
                CuratorFrameworkFactory.builder().connectString(addresses.get(number % addresses.size()))
                        .ensembleTracker(false).retryPolicy(new RetryNTimes(0, 0)).build()).toList();
        try {
            clients.forEach(CuratorFramework::start);
            for (CuratorFramework client : clients) {
                if (!client.blockUntilConnected(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
                    throw new LoadException("Curator did not connect in " + PATIENCE_SECONDS + " s");
                }
            }
            var holders = new AtomicInteger();
            List<Callable<Outcome>> lanes = clients.stream().map(client -> new InterProcessMutex(client, path))
                    .<Callable<Outcome>>map(lock -> () -> takeTurn(lock, holders)).toList();
            List<Reading> readings = Reading.of(rig.trial().measure(() -> ClosedLoop.runBlocking(lanes, duration)));
            Churn.requireNoChildren(rig, path);
            return readings;
        } finally {
            Sessions.atOnce(clients, CuratorFramework::close);
        }
    }

    /** The holder yields, to give a second one the time to show itself. */
    @SuppressWarnings("ThreadPriorityCheck")
    static Outcome takeTurn(InterProcessLock lock, AtomicInteger holders) throws Exception {
        if (!lock.acquire(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            return TIMED_OUT;
        }
        holders.incrementAndGet();
        Thread.yield();
        boolean alone = holders.getAndDecrement() == 1;
        lock.release();
        return alone ? Outcome.OK : SHARED;
    }
}
