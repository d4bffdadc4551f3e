package orca.wide;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import orca.load.LoadException;
import orca.load.Operation;
import orca.load.Outcome;
import orca.load.Records;
import orca.load.Sessions;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.Watcher.Event.EventType;

/** Calls that YCSB does not make. */
final class Calls {
    static final int WRITES_PER_MULTI = 10;
    static final int WATCHING_SESSIONS = 100;

    private Calls() {}

    static List<Reading> multi(Rig rig, Duration duration) throws InterruptedException {
        Records records = rig.records();
        return rig.loop(rig.sessions(), (session, done) -> Records.multi(ThreadLocalRandom.current()
                .ints(WRITES_PER_MULTI, 0, records.count())
                .mapToObj(number -> Op.setData(records.path(number), records.value(), -1)).toList())
                .start(session, done), duration);
    }

    static List<Reading> children(Rig rig, Duration duration) throws InterruptedException {
        Records records = rig.records();
        return rig.loop(rig.sessions(), (session, done) -> session.getChildren(records.root(), false,
                (int code, String path, Object context, List<String> children) ->
                        done.accept(Outcome.of(code, children != null && children.size() == records.count())), null),
                duration);
    }

    /** The znodes that every watching session watches. */
    static int watchedZnodes(int records) {
        return Math.max(1, records / WATCHING_SESSIONS);
    }

    /** Sets the watches and fires them, over and over. Only the time from the first write to the last event counts. */
    static List<Reading> watches(Rig rig, Duration duration) throws InterruptedException {
        Records watched = rig.records("/watched", watchedZnodes(rig.plan().records()), 10);
        int watches = watched.count() * WATCHING_SESSIONS;
        try (var watchers = Sessions.open(rig.trial().addresses(), WATCHING_SESSIONS)) {
            rig.trial().tidy();
            long deadlineNanos = System.nanoTime() + duration.toNanos();
            long events = 0;
            long firingNanos = 0;
            do {
                var undelivered = new CountDownLatch(watches);
                watchers.repeat("Setting watches", watches, watches,
                        number -> watch(watched.path(number / WATCHING_SESSIONS), undelivered));
                if (undelivered.getCount() < watches) {
                    throw new LoadException("A watch fired before its znode was written");
                }
                long startNanos = System.nanoTime();
                rig.sessions().repeat("Firing watches", watched.count(), watched.count(), watched::update);
                Sessions.await(undelivered, Duration.ZERO, "watches did not fire");
                firingNanos += System.nanoTime() - startNanos;
                events += watches;
            } while (System.nanoTime() - deadlineNanos < 0);
            return List.of(new Reading(Reading.Unit.EVENTS, events * 1e9 / firingNanos));
        }
    }

    /** The client calls a watcher at most once, so no event can stand in for another. */
    private static Operation watch(String path, CountDownLatch undelivered) {
        return (session, done) -> session.getData(path, event -> {
            if (event.getType() == EventType.NodeDataChanged) {
                undelivered.countDown();
            }
        }, (code, asked, context, data, stat) -> done.accept(Outcome.of(code)), null);
    }
}
