package orca.faults.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.faults.history.Kind;
import orca.faults.history.Operation;
import orca.faults.history.Outcome;
import orca.faults.history.Recorder;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/** Records what every server holds, once the clients have stopped. */
public final class Audit {
    /** Long enough for abandoned sessions to expire, which changes the tree between one server's dump and the next. */
    private static final Duration PATIENCE = Session.TIMEOUT.multipliedBy(2);
    private static final long RETRY_MILLIS = 500;

    private Audit() {}

    public static void record(Ensemble ensemble, Recorder recorder) throws IOException, InterruptedException {
        long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            var visits = new ArrayList<Operation>();
            for (Server server : ensemble.servers()) {
                visits.add(visit(server, recorder));
            }
            boolean settled = visits.stream()
                    .allMatch(visit -> visit.succeeded() && visit.items().equals(visits.get(0).items()));
            if (settled || System.nanoTime() - deadlineNanos > 0) {
                visits.forEach(recorder::add);
                return;
            }
            Thread.sleep(RETRY_MILLIS);
        }
    }

    /** Reads every register and list, and returns the server's dump or the reason why there is none. */
    private static Operation visit(Server server, Recorder recorder) throws IOException, InterruptedException {
        var session = new Session(Operation.AUDITOR, List.of(server), 0, recorder);
        try {
            requireAnswer(session.sync());
            for (String register : Tree.REGISTERS) {
                requireAnswer(session.read(register, false));
            }
            for (String list : Tree.LISTS) {
                requireAnswer(session.list(list, false));
            }
            var nodes = new ConcurrentSkipListSet<String>();
            dump(session.handle(), "/", nodes).get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
            return session.begin(Kind.DUMP, "/").items(List.copyOf(nodes)).complete(Outcome.OK, recorder.nowMicros());
        } catch (ExecutionException | TimeoutException | KeeperException e) {
            return session.begin(Kind.SERVICE, "").value(server + " could not be read at the end: " + e)
                    .complete(Outcome.FAILED, recorder.nowMicros());
        } finally {
            session.close();
        }
    }

    private static void requireAnswer(CompletableFuture<Operation> call)
            throws InterruptedException, ExecutionException, TimeoutException, KeeperException {
        Operation answer = call.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
        if (!answer.succeeded()) {
            throw KeeperException.create(Code.valueOf(answer.error()), answer.path());
        }
    }

    private static CompletableFuture<Void> dump(ZooKeeper handle, String path, ConcurrentSkipListSet<String> nodes) {
        // What lies under /zookeeper is each distribution's own business, and stock lists its own peers' ports there.
        if (path.equals("/zookeeper")) {
            return CompletableFuture.completedFuture(null);
        }
        var children = new CompletableFuture<List<String>>();
        handle.getData(path, false, (code, _, context, data, stat) -> {
            if (code != Code.OK.intValue()) {
                children.completeExceptionally(KeeperException.create(Code.get(code), path));
                return;
            }
            nodes.add(describe(path, data == null ? "" : new String(data, UTF_8), stat));
            if (stat.getNumChildren() == 0) {
                children.complete(List.of());
            } else {
                listInto(children, handle, path);
            }
        }, null);
        return children.thenCompose(names -> CompletableFuture.allOf(names.stream()
                .map(name -> dump(handle, (path.equals("/") ? "" : path) + "/" + name, nodes))
                .toArray(CompletableFuture<?>[]::new)));
    }

    private static void listInto(CompletableFuture<List<String>> children, ZooKeeper handle, String path) {
        handle.getChildren(path, false, (code, _, context, names) -> {
            if (code == Code.OK.intValue()) {
                children.complete(names);
            } else {
                children.completeExceptionally(KeeperException.create(Code.get(code), path));
            }
        }, null);
    }

    private static String describe(String path, String data, Stat stat) {
        return "%s \"%s\" czxid=0x%x mzxid=0x%x pzxid=0x%x mtime=%d version=%d cversion=%d children=%d owner=0x%x"
                .formatted(path, data, stat.getCzxid(), stat.getMzxid(), stat.getPzxid(), stat.getMtime(),
                        stat.getVersion(), stat.getCversion(), stat.getNumChildren(), stat.getEphemeralOwner());
    }
}
