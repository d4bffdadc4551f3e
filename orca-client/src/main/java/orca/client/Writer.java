package orca.client;

import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;

/**
 * Sends writes in the order of their calls. They go to the nearest server, which then holds them for the reads that
 * follow, and move to another only when none is in flight.
 */
final class Writer {
    private final Router router;
    private final Queue<WriteCall> waiting = new ArrayDeque<>();
    private final Queue<WriteCall> sent = new ArrayDeque<>();
    private @Nullable Link current;

    Writer(Router router) {
        this.router = router;
    }

    void add(WriteCall call) {
        synchronized (this) {
            waiting.add(call);
        }
        flush();
    }

    /** Sends what is waiting, if there is a server for it. */
    void flush() {
        // Outside the lock, since completing a call runs the caller's code.
        sendWaiting().forEach((call, failure) -> call.result.completeExceptionally(failure));
    }

    private synchronized Map<WriteCall, KeeperException> sendWaiting() {
        while (!sent.isEmpty() && !sent.element().isInFlight()) {
            sent.remove();
        }
        Map<WriteCall, KeeperException> failures = new LinkedHashMap<>();
        Link.Ready server = waiting.isEmpty() ? null : server();
        if (server == null) {
            return failures;
        }
        current = server.link();
        for (WriteCall call = waiting.poll(); call != null; call = waiting.poll()) {
            if (!call.result.isDone()) {
                KeeperException failure = call.send(server);
                if (failure == null) {
                    sent.add(call);
                } else {
                    failures.put(call, failure);
                }
            }
        }
        return failures;
    }

    private Link.@Nullable Ready server() {
        if (current != null && !sent.isEmpty()) {
            return current.ready();
        }
        List<Link.Ready> candidates = router.candidates(List.of());
        return candidates.isEmpty() ? null
                : Router.any(Router.prefer(Router.nearest(candidates), each -> each.status().leads()));
    }
}
