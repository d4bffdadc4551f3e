package orca.server.role;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import orca.cad.Actions;
import orca.cad.EpochRecord;
import orca.cad.LeaderReplica;
import orca.cad.Level;
import orca.cad.Mode;
import orca.cad.Quorums;
import orca.cad.Replica;
import orca.cad.Settings;
import orca.cad.Timing;
import orca.cad.ToLeader;
import orca.cad.ToLearner;
import orca.cad.Zxids;
import orca.server.client.ClientService;
import orca.server.peer.LearnerLink;
import orca.server.peer.PeerLink;
import orca.server.storage.LogEntry;
import orca.server.storage.Tree;
import orca.server.wire.Change;
import orca.server.wire.Write;
import org.apache.zookeeper.server.ServerAdapter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Leads an established epoch, or runs a standalone server: orders writes, expires sessions, keeps the record. */
final class LeaderTerm extends Term implements Actions.OfLeader, LearnerLink.Events {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderTerm.class);
    /** Leaves room for the sessions that expire in the same turn. */
    static final long LAST_COUNTER = Zxids.MAX_COUNTER - 10_000_000;

    /**
     * How an epoch begins.
     *
     * @param index its zxid with counter 0; for a standalone classic server, the last one in its log
     * @param notBeforeNanos when the leases of earlier epochs have run out
     */
    record Start(Settings settings, Quorums quorums, Timing timing, long index, long notBeforeNanos) {}

    private final Start start;
    private final Learners learners;
    private final LeaderReplica replica;
    private final ClientService clients;
    private final Preparer preparer;
    private final Reaper reaper;
    /** The servers that were stock ZooKeeper when they last joined. They may be back. */
    private final Set<Long> stockServers = new HashSet<>();
    /** Writes and reconnects that wait for room, or for authority. Each server bounds its own share. */
    private final Queue<Runnable> backlog = new ArrayDeque<>();
    private final long pruneAtNanos;
    /** Stock ZooKeeper would take such a password for a wrong one, and call the session expired. */
    private final boolean secretPasswords;

    private EpochRecord record;
    private boolean forceSync;
    private long nowNanos;
    private long nextExpiryNanos;

    LeaderTerm(Node node, ServerAdapter server, Start start, Learners learners) {
        super(node, server, start.settings());
        this.start = start;
        this.learners = learners;
        nowNanos = loop.nowNanos();
        forceSync = start.settings().forceSync();
        record = EpochNode.read(store.database().tree());
        secretPasswords = start.settings().mode() != Mode.CLASSIC
                || (node.configuration().secretPasswords() && mayUseNewerFormat());
        preparer = new Preparer(store.database().tree(), sessions, start.index(), this::mayUseNewerFormat);
        reaper = new Reaper(store.database().tree(), nowNanos);
        int longestSessionMillis = store.database().getSessionWithTimeOuts().values().stream()
                .reduce(server.getMaxSessionTimeout(), Math::max);
        pruneAtNanos = nowNanos + TimeUnit.MILLISECONDS.toNanos((long) longestSessionMillis + server.getTickTime());
        server.setZxid(start.index());
        replica = new LeaderReplica(server.getServerId(), start.quorums(), start.settings(), start.timing(),
                start.index(), start.notBeforeNanos(), nowNanos, this);
        clients = new ClientService(node, server, store.database(), replica, policy, this);
        learners.onLeft(this::learnerLeft);
    }

    /** Whether a learner can take part in this epoch. Null settings stand for stock ZooKeeper. */
    boolean admits(@Nullable Settings configured) {
        return configured != null || (!secretPasswords && !store.database().tree().usesNewerFormat());
    }

    /** Takes in a learner that holds history through the zxid. */
    void attach(LearnerLink link, @Nullable Settings configured, long syncedZxid) {
        if (!learners.contains(link)) {
            return;
        }
        if (link.isStock()) {
            stockServers.add(link.id());
        } else {
            stockServers.remove(link.id());
        }
        if (!forceSync && configured != null && configured.forceSync()) {
            // It must not acknowledge what can be lost. Links are FIFO, so this precedes any write of its clients.
            LOG.warn("Server {} has forceSync on, so every server fsyncs for the rest of this epoch", link.id());
            forceSync = true;
            store.setForceSync(true);
            learners.all().stream().filter(LearnerLink::isLive).forEach(LearnerLink::requireForceSync);
        }
        long syncedIndex = Math.max(syncedZxid, start.index());
        replica.learnerJoined(link.id(), syncedIndex, loop.nowNanos());
        link.start(loop, start.settings().withForceSync(forceSync), syncedIndex, this);
        wake();
    }

    @Override
    Replica replica() {
        return replica;
    }

    @Override
    ClientService clients() {
        return clients;
    }

    @Override
    void work(long turnNanos) {
        nowNanos = turnNanos;
        if (replica.mayOpen(nowNanos)) {
            // Not sooner: a shorter lease in the new record would cut short the next leader's wait.
            if (secretPasswords || record.needsSuccessor(start.settings())) {
                writeFirstRecord();
            }
            replica.opened();
        }
        while (hasWork(nowNanos)) {
            backlog.remove().run();
            if (Zxids.counter(store.lastZxid()) >= LAST_COUNTER && store.lastZxid() > start.index()) {
                LOG.info("This epoch has run out of zxids");
                drain(0);
            }
        }
        if (nowNanos >= nextExpiryNanos && !isDraining() && replica.isServing(nowNanos)) {
            expireSessions();
            reaper.due(nowNanos).stream().map(preparer::reap).filter(Objects::nonNull).forEach(this::append);
        }
    }

    @Override
    boolean hasWork(long turnNanos) {
        return !backlog.isEmpty() && !isDraining() && replica.mayWrite(turnNanos);
    }

    @Override
    List<? extends PeerLink> stageLinks() {
        learners.stage();
        return learners.all();
    }

    @Override
    void closeLinks() {
        learners.close();
    }

    @Override
    public void submit(Write write, Level level) {
        enqueue(() -> {
            append(preparer.prepare(write, this));
            replica.demand(level, replica.lastIndex());
        });
    }

    @Override
    public void submit(LearnerLink link, Write write, Level level) {
        enqueue(() -> {
            append(preparer.prepare(write, link));
            replica.awaitedAt(link.id(), level);
        });
    }

    @Override
    public void resume(long sessionId, int timeoutMillis, long presentedZxid, Consumer<Boolean> verdict) {
        enqueue(() -> verdict.accept(rule(sessionId, timeoutMillis, presentedZxid, this)));
    }

    @Override
    public void resume(LearnerLink link, long sessionId, int timeoutMillis, long presentedZxid) {
        enqueue(() -> link.answerResume(sessionId, rule(sessionId, timeoutMillis, presentedZxid, link)));
    }

    @Override
    public void sync(LearnerLink link, LongConsumer lastZxid) {
        enqueue(() -> {
            if (learners.contains(link)) {
                lastZxid.accept(replica.lastIndex());
            }
        });
    }

    @Override
    public void receive(LearnerLink link, ToLeader message) {
        replica.receive(link.id(), message, loop.nowNanos());
        wake();
    }

    @Override
    public void touch(long sessionId, int timeoutMillis) {
        sessions.touchSession(sessionId, timeoutMillis);
    }

    @Override
    public void broken(LearnerLink link, Throwable cause) {
        if (cause instanceof Error) {
            node.halt(cause);
        }
        learners.drop(link, cause.toString());
    }

    @Override
    public void send(long learner, ToLearner message) {
        LearnerLink link = learners.get(learner);
        if (link != null) {
            link.send(message);
        }
    }

    @Override
    public void drop(long learner, String reason) {
        LearnerLink link = learners.get(learner);
        if (link != null) {
            learners.drop(link, reason);
        }
    }

    @Override
    public Map<String, Object> metrics() {
        Map<String, Object> metrics = new LinkedHashMap<>();
        if (start.quorums().voters().size() > 1) {
            metrics.put("followers", learners.all().size());
            metrics.put("synced_followers", learners.all().stream()
                    .filter(link -> link.isLive() && start.quorums().isVoter(link.id())).count());
            metrics.put("pending_syncs", learners.all().stream().mapToInt(LearnerLink::pendingSyncs).sum());
            metrics.put("last_proposal_size", server.proposalStats().getLastProposalSize());
            metrics.put("max_proposal_size", server.proposalStats().getMaxProposalSize());
            metrics.put("min_proposal_size", server.proposalStats().getMinProposalSize());
        }
        metrics.putAll(super.metrics());
        metrics.put("orca_active_set_size", replica.activeSetSize());
        return metrics;
    }

    private void enqueue(Runnable task) {
        backlog.add(task);
        wake();
    }

    private void append(LogEntry entry) {
        store.append(entry);
        server.setZxid(entry.zxid());
        server.proposalStats().setLastProposalSize(entry.bytes().length);
        for (LearnerLink link : learners.all()) {
            link.offer(entry);
        }
        replica.appended(entry.zxid(), entry.bytes().length, nowNanos);
    }

    private void writeFirstRecord() {
        Tree tree = store.database().tree();
        EpochRecord next = record.next(Zxids.epoch(start.index()), start.settings(), store.lastZxid());
        boolean derivedInUse = record.passwordsAt(store.lastZxid()) != EpochRecord.Passwords.SECRET
                && !store.database().getSessionWithTimeOuts().isEmpty();
        writeRecord(secretPasswords ? next.withSecretPasswords(derivedInUse) : next);
        if (secretPasswords && EpochNode.readKey(tree) == null) {
            append(preparer.record(EpochNode.writeKey(tree, node.random())));
        }
    }

    private void writeRecord(EpochRecord next) {
        record = next;
        append(preparer.record(EpochNode.write(store.database().tree(), next)));
    }

    private boolean rule(long sessionId, int timeoutMillis, long presentedZxid, Object owner) {
        boolean lostWrite = record.lost(presentedZxid);
        if (lostWrite) {
            LOG.warn("Session {} was acknowledged {}, which was lost, so it is expired", Zxids.hex(sessionId),
                    Zxids.hex(presentedZxid));
        }
        return sessions.resume(sessionId, timeoutMillis, owner, lostWrite);
    }

    /** Closes take their zxids at once, so that no reconnect is told of an expiry which is not yet in the log. */
    private void expireSessions() {
        nextExpiryNanos = nowNanos + TimeUnit.MILLISECONDS.toNanos(server.getTickTime()) / 2;
        clients.drainTouches(this::touch);
        // A learner reports its sessions' signs of life up to a heartbeat late.
        for (long sessionId : sessions.overdue(nowNanos - start.timing().maxHeartbeatNanos())) {
            LOG.info("Expiring session {}", Zxids.hex(sessionId));
            append(preparer.prepare(Write.of(sessionId, new Change.CloseSession()), this));
            replica.demand(Level.DURABLE, replica.lastIndex());
        }
        if (nowNanos >= pruneAtNanos && !record.equals(record.pruned())) {
            writeRecord(record.pruned());
        }
    }

    private boolean mayUseNewerFormat() {
        return stockServers.isEmpty() && learners.all().stream().noneMatch(LearnerLink::isStock);
    }

    private void learnerLeft(long id) {
        replica.learnerLeft(id);
        Set<Long> present = new HashSet<>(Set.of(server.getServerId()));
        learners.all().stream().map(LearnerLink::id).filter(start.quorums()::isVoter).forEach(present::add);
        if (!start.quorums().test().test(present)) {
            stepDown("too few followers are connected");
        }
        wake();
    }
}
