package orca.server.role;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import orca.cad.Actions;
import orca.cad.Level;
import orca.cad.Policy;
import orca.cad.Replica;
import orca.cad.Settings;
import orca.cad.Timing;
import orca.cad.Zxids;
import orca.server.client.ClientService;
import orca.server.peer.PeerLink;
import orca.server.storage.LogEntry;
import orca.server.storage.Store;
import orca.server.wire.Change;
import orca.server.wire.Loop;
import orca.server.wire.Write;
import org.apache.zookeeper.server.ServerAdapter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One server's role in one epoch, under the state lock. Events only mark work; a turn then does it all and writes each
 * socket once.
 */
abstract sealed class Term implements ClientService.Host, Actions permits LeaderTerm, LearnerTerm {
    private static final Logger LOG = LoggerFactory.getLogger(Term.class);
    static final long DRAIN_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(5);

    final Node node;
    final Loop loop;
    final Store store;
    final ServerAdapter server;
    final Policy policy;
    final SessionTable sessions;

    private final CompletableFuture<String> ended = new CompletableFuture<>();
    private final Runnable turn = this::turn;
    private boolean turnPending;
    private boolean over;
    private @Nullable Future<?> timer;
    private long timerAtNanos = Timing.NEVER;
    /** While draining: the barrier to pass, what has to be durable after it, and the earliest end. */
    private long drainTicket;
    private long drainIndex = -1;
    private long drainUntilNanos;

    Term(Node node, ServerAdapter server, Settings epoch) {
        this.node = node;
        this.server = server;
        loop = node.loop();
        store = node.store();
        policy = new Policy(epoch, node.settings());
        sessions = new SessionTable(store.database().getSessionWithTimeOuts(), loop::nowNanos);
    }

    abstract Replica replica();

    abstract ClientService clients();

    /** Does the role's own part of a turn. */
    abstract void work(long nowNanos);

    /** Whether {@link #work} could do more at once. */
    abstract boolean hasWork(long nowNanos);

    /** Stages what each link has to send, and returns them in a list that does not change. */
    abstract List<? extends PeerLink> stageLinks();

    abstract void closeLinks();

    /** Starts to serve, unless the process is stopping. */
    final void begin(boolean acceptsSessions) {
        if (!node.enter(this)) {
            stepDown("the server is stopping");
            return;
        }
        store.setForceSync(policy.epoch().forceSync());
        server.begin(sessions, id -> loop.execute(() -> submit(Write.of(id, new Change.CloseSession()), Level.DURABLE)),
                node::outstandingRequests);
        server.registerTree();
        node.serve(clients(), acceptsSessions);
        LOG.info("Serving as {} from {}; configured mode {}, effective mode {}: {}", server.getState(),
                Zxids.hex(replica().lastIndex()), policy.own().mode().key(), policy.epoch().mode().key(),
                policy.epoch().toMap());
        wake();
    }

    /** Completes when the event loop has let go of the store. */
    final CompletableFuture<String> ended() {
        return ended;
    }

    /**
     * Lets the clients go, and ends once all that was acknowledged is durable.
     *
     * @param lingerNanos how long to keep acknowledging in any case
     */
    final void drain(long lingerNanos) {
        if (!over && !isDraining()) {
            node.stopServing();
            drainTicket = replica().requestBarrier();
            drainUntilNanos = loop.nowNanos() + lingerNanos;
            var _ = loop.schedule(() -> stepDown("the last writes did not become durable in time"),
                    DRAIN_TIMEOUT_NANOS);
            wake();
        }
    }

    final boolean isDraining() {
        return drainTicket != 0;
    }

    final boolean isOver() {
        return over;
    }

    @Override
    public final void wake() {
        if (!turnPending) {
            turnPending = true;
            loop.main().execute(turn);
        }
    }

    @Override
    public final void apply(long index) {
        try {
            for (LogEntry entry = store.nextToApply(index); entry != null; entry = store.nextToApply(index)) {
                clients().apply(entry);
            }
        } catch (RuntimeException | Error e) {
            node.halt(e);
        }
    }

    @Override
    public final void flush() {
        if (!over) {
            node.counters().countFlushRound();
            store.flush();
        }
    }

    @Override
    public final void stepDown(String reason) {
        if (!over) {
            over = true;
            LOG.info("No longer {}: {}", server.getState(), reason);
            node.leave(this);
            closeLinks();
            store.flush();
            loop.execute(() -> ended.complete(reason));
        }
    }

    @Override
    public Map<String, Object> metrics() {
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("orca_configured_mode", policy.own().mode().key());
        metrics.put("orca_effective_mode", policy.epoch().mode().key());
        metrics.put("orca_applied_index", replica().appliedIndex());
        metrics.put("orca_persisted_index", replica().persistedIndex());
        metrics.put("orca_durable_index", replica().durableIndex());
        metrics.put("orca_lease_held",
                policy.epoch().mode().ordersReads() && replica().mayRead(loop.nowNanos()) ? 1 : 0);
        node.counters().report(metrics);
        return metrics;
    }

    /** Runs a turn now. Only the main loop's own tasks may call this, and without the lock. */
    final void turn() {
        try {
            List<? extends PeerLink> links;
            synchronized (loop) {
                turnPending = true;
                links = over ? List.of() : step(loop.nowNanos());
            }
            for (PeerLink link : links) {
                link.flush();
            }
        } catch (RuntimeException | Error e) {
            node.halt(e);
        }
    }

    /** Returns the links to flush. */
    private List<? extends PeerLink> step(long nowNanos) {
        Replica replica = replica();
        replica.persisted(store.persistedZxid());
        work(nowNanos);
        long deadlineNanos = over ? Timing.NEVER : replica.endTurn(nowNanos);
        if (over) {
            return List.of();
        }
        // From here on, whatever marks work gets another turn.
        turnPending = false;
        List<? extends PeerLink> links = stageLinks();
        clients().resume(nowNanos);
        store.committed(replica.durableIndex());
        if (isDraining()) {
            deadlineNanos = Math.min(deadlineNanos, finishDraining(nowNanos));
        }
        if (deadlineNanos < timerAtNanos) {
            setTimer(deadlineNanos, nowNanos);
        }
        if (replica.hasNews() || hasWork(nowNanos)) {
            wake();
        }
        return links;
    }

    /** Returns when to look again, if nothing happens before. */
    private long finishDraining(long nowNanos) {
        if (drainIndex < 0 && replica().passedBarrier() >= drainTicket) {
            drainIndex = replica().appliedIndex();
            replica().demand(Level.DURABLE, drainIndex);
        }
        if (nowNanos < drainUntilNanos) {
            return drainUntilNanos;
        }
        if (drainIndex >= 0 && replica().hasReached(Level.DURABLE, drainIndex)) {
            stepDown("every write is durable");
        }
        return Timing.NEVER;
    }

    /** A timer is only ever moved earlier. Letting it fire for nothing is cheaper than cancelling it. */
    private void setTimer(long atNanos, long nowNanos) {
        if (timer != null) {
            timer.cancel(false);
        }
        timerAtNanos = atNanos;
        timer = loop.schedule(() -> {
            timer = null;
            timerAtNanos = Timing.NEVER;
            wake();
        }, atNanos - nowNanos);
    }
}
