package orca.compare;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import orca.ycsb.Outcomes;
import orca.ycsb.Pipeline;
import orca.ycsb.ZooKeeperBinding;
import site.ycsb.Status;

/** One spell of load. Each of a session's lanes starts its next operation when the last is answered. */
final class ClosedLoop {
    private final Operations operations;
    private final long deadlineNanos;
    private final CountDownLatch lanesRunning;

    private ClosedLoop(Operations operations, Duration duration, int lanes) {
        this.operations = operations;
        deadlineNanos = System.nanoTime() + duration.toNanos();
        lanesRunning = new CountDownLatch(lanes);
    }

    /** Returns once the time is up and every operation that was started has been answered. */
    static Tally run(List<ZooKeeperBinding> sessions, Operations operations, int inFlight, Duration duration)
            throws InterruptedException {
        var loop = new ClosedLoop(operations, duration, sessions.size() * inFlight);
        var tallies = new ArrayList<Tally>();
        for (ZooKeeperBinding session : sessions) {
            var tally = new Tally();
            tallies.add(tally);
            if (inFlight == 1) {
                var thread = new Thread(() -> loop.runBlocking(session, tally), "load");
                thread.setDaemon(true);
                thread.start();
            } else {
                for (int lane = 0; lane < inFlight; lane++) {
                    loop.runPipelined(session.pipeline(), tally);
                }
            }
        }
        Clients.awaitAnswers(loop.lanesRunning, duration);
        var total = new Tally();
        tallies.forEach(total::add);
        return total;
    }

    private void runBlocking(ZooKeeperBinding session, Tally tally) {
        PlannedOperation operation;
        long startNanos;
        do {
            operation = operations.next();
            startNanos = System.nanoTime();
        } while (finish(operation, startNanos, operation.run(session), tally));
    }

    private void runPipelined(Pipeline pipeline, Tally tally) {
        PlannedOperation operation = operations.next();
        long startNanos = System.nanoTime();
        operation.start(pipeline, status -> {
            if (finish(operation, startNanos, status, tally)) {
                runPipelined(pipeline, tally);
            }
        });
    }

    /** Returns whether the lane goes on. On an expired session it would only spin. */
    private boolean finish(PlannedOperation operation, long startNanos, Status status, Tally tally) {
        long nowNanos = System.nanoTime();
        operations.answered(operation);
        tally.record(status, nowNanos - startNanos,
                operation.kind() == PlannedOperation.Kind.READ && operations.inserts() > 0);
        if (nowNanos - deadlineNanos < 0 && (status.isOk() || !status.equals(Outcomes.SESSION_EXPIRED))) {
            return true;
        }
        lanesRunning.countDown();
        return false;
    }
}
