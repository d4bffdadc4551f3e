package orca.faults.workload;

import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.random.RandomGenerator;
import orca.faults.history.Call;
import orca.faults.history.Kind;
import orca.faults.history.Outcome;
import orca.faults.history.Recorder;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.jspecify.annotations.Nullable;

/** The standard lock recipe: queue with an ephemeral sequential node, and hold while it is the lowest. */
final class Locker implements Habit {
    /** A session that was answered is alive for this long after it asked, however lazily its server told the leader. */
    private static final long TRUST_MICROS = TimeUnit.NANOSECONDS.toMicros(Session.TIMEOUT.toNanos()) / 3;
    private static final int SHORT_HOLD_MILLIS = 100;
    private static final int LONG_HOLD_MILLIS = 2_500;

    private final Recorder recorder;
    private final RandomGenerator random;
    /** Given up, and never to be held again, even if the answer to its deletion is lost. */
    private @Nullable String released;

    Locker(Recorder recorder, RandomGenerator random) {
        this.recorder = recorder;
        this.random = random;
    }

    @Override
    public void step(Session session) throws InterruptedException, KeeperException {
        ZooKeeper handle = session.handle();
        if (released != null) {
            release(handle, released);
            return;
        }
        String prefix = Long.toHexString(handle.getSessionId()) + "-";
        long askedMicros = recorder.nowMicros();
        List<String> queue = handle.getChildren(Tree.LOCK, false).stream()
                .sorted(Comparator.comparing(node -> node.substring(node.indexOf('-'))))
                .toList();
        if (queue.stream().noneMatch(node -> node.startsWith(prefix))) {
            handle.create(Tree.LOCK + "/" + prefix, new byte[0], Ids.OPEN_ACL_UNSAFE, CreateMode.EPHEMERAL_SEQUENTIAL);
        } else if (queue.get(0).startsWith(prefix)) {
            hold(session.begin(Kind.LOCK, Tree.LOCK).value(queue.get(0)), askedMicros + TRUST_MICROS);
            release(handle, queue.get(0));
        }
    }

    private void hold(Call call, long trustedUntilMicros) throws InterruptedException {
        if (recorder.nowMicros() < trustedUntilMicros) {
            // A long hold can span a change of leader.
            Thread.sleep(random.nextInt(random.nextInt(4) == 0 ? LONG_HOLD_MILLIS : SHORT_HOLD_MILLIS));
            recorder.add(call.complete(Outcome.OK, Math.min(recorder.nowMicros(), trustedUntilMicros)));
        }
    }

    private void release(ZooKeeper handle, String node) throws InterruptedException, KeeperException {
        released = node;
        try {
            handle.delete(Tree.LOCK + "/" + node, -1);
        } catch (KeeperException.NoNodeException alreadyGone) {
            // An earlier attempt got through, or the session that owned it has ended.
        }
        released = null;
    }
}
