package orca.server.role;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import orca.cad.Actions;
import orca.cad.LearnerReplica;
import orca.cad.Level;
import orca.cad.Mode;
import orca.cad.Policy;
import orca.cad.Settings;
import orca.cad.Timing;
import orca.cad.ToLeader;
import orca.server.client.ClientService;
import orca.server.storage.Database;
import orca.server.wire.Loop;
import orca.server.wire.Write;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.ServerAdapter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * While an election drags on, shows the tree as it is to clients that have said they accept that. Their sessions exist
 * nowhere but on their connections, so the tree and the log stay as the vote describes them.
 */
public final class ReadOnlyRole implements ClientService.Host {
    private static final Logger LOG = LoggerFactory.getLogger(ReadOnlyRole.class);
    private static final long MIN_GRACE_MILLIS = 2_000;
    /** Under these, a replica holds back no answer. */
    private static final Settings NEVER_WAITS = Settings.parse(Map.of("orca.mode", "weak"));

    private record Serving(ServerAdapter server, ClientService clients) {}

    /** The replica is given no message and no turn, and so asks for nothing. */
    private static final class NoLeader implements Actions.OfLearner {
        @Override
        public void apply(long index) {}

        @Override
        public void flush() {}

        @Override
        public void stepDown(String reason) {}

        @Override
        public void send(ToLeader message) {}
    }

    private final Node node;
    private final Loop loop;
    private final Future<?> timer;
    private @Nullable Serving serving;
    private boolean turnPending;

    /** Serves after a tick, or two seconds if that is longer, unless it has ended by then. */
    public ReadOnlyRole(Node node, int tickMillis, Supplier<ServerAdapter> server) {
        this.node = node;
        loop = node.loop();
        timer = loop.schedule(() -> begin(server),
                TimeUnit.MILLISECONDS.toNanos(Math.max(MIN_GRACE_MILLIS, tickMillis)));
    }

    /** Closes every connection. The store may change once this returns. */
    public void end() {
        loop.run(() -> {
            timer.cancel(false);
            if (serving != null) {
                node.stopServing();
                serving.server().shutdown();
                serving = null;
            }
        });
    }

    @Override
    public boolean isReadOnly() {
        return true;
    }

    @Override
    public Code refusal(@Nullable Write write) {
        return write != null && write.type() == OpCode.closeSession ? Code.OK : Code.NOTREADONLY;
    }

    @Override
    public void wake() {
        if (!turnPending) {
            turnPending = true;
            loop.execute(this::turn);
        }
    }

    @Override
    public Map<String, Object> metrics() {
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("orca_configured_mode", node.settings().mode().key());
        metrics.put("orca_applied_index", node.store().appliedZxid());
        node.counters().report(metrics);
        return metrics;
    }

    @Override
    public void submit(Write write, Level level) {
        throw new IllegalStateException("A read-only server has no leader");
    }

    @Override
    public void resume(long sessionId, int timeoutMillis, long presentedZxid, Consumer<Boolean> verdict) {
        throw new IllegalStateException("A read-only server has no leader");
    }

    private void begin(Supplier<ServerAdapter> makeServer) {
        Database database = node.store().database();
        // A server takes the mode of the epoch that it joins, whatever its own configuration says.
        Mode last = EpochNode.read(database.tree()).mode();
        if (last.ordersReads()) {
            LOG.warn("Not serving read-only clients: the last epoch ran in {} mode, whose promise that would break",
                    last.key());
            return;
        }
        ServerAdapter server = makeServer.get();
        server.begin(new SessionTable(Map.of(), loop::nowNanos), sessionId -> { }, node::outstandingRequests);
        server.registerTree();
        LearnerReplica replica = new LearnerReplica(NEVER_WAITS, new Timing(Timing.NEVER, Timing.NEVER),
                node.store().appliedZxid(), loop.nowNanos(), new NoLeader());
        serving = new Serving(server,
                new ClientService(node, server, database, replica, new Policy(NEVER_WAITS, node.settings()), this));
        node.serve(serving.clients(), true);
        LOG.info("Serving read-only clients until there is a leader");
    }

    private void turn() {
        turnPending = false;
        if (serving != null) {
            serving.clients().resume(loop.nowNanos());
            serving.clients().drainTouches((sessionId, timeoutMillis) -> { });
        }
    }
}
