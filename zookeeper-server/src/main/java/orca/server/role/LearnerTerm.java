package orca.server.role;

import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import orca.cad.Actions;
import orca.cad.LearnerReplica;
import orca.cad.Level;
import orca.cad.Replica;
import orca.cad.Settings;
import orca.cad.Timing;
import orca.cad.ToLeader;
import orca.cad.ToLearner;
import orca.server.client.ClientService;
import orca.server.peer.LeaderLink;
import orca.server.peer.PeerLink;
import orca.server.peer.PeerSocket;
import orca.server.storage.LogEntry;
import orca.server.wire.Write;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.server.ServerAdapter;
import org.jspecify.annotations.Nullable;

/** Follows or observes a leader, once in sync with it. */
final class LearnerTerm extends Term implements Actions.OfLearner, LeaderLink.Events {
    /** A disk that is further behind than this is not keeping up, and the clients are better off elsewhere. */
    private static final long MAX_UNPERSISTED_BYTES = Math.max(32L << 20, Runtime.getRuntime().maxMemory() / 16);

    /**
     * How following begins.
     *
     * @param index the epoch's zxid with counter 0
     * @param settings the epoch's; null if the leader is stock ZooKeeper
     */
    record Start(@Nullable Settings settings, Timing timing, long index, boolean observer) {}

    private final LearnerReplica replica;
    private final ClientService clients;
    private final LeaderLink link;
    private final boolean stock;

    LearnerTerm(Node node, ServerAdapter server, Start start, PeerSocket socket) {
        super(node, server, Objects.requireNonNullElse(start.settings(),
                Settings.DEFAULTS.withForceSync(node.settings().forceSync())));
        stock = start.settings() == null;
        long syncedIndex = Math.max(store.appliedZxid(), start.index());
        server.setZxid(start.index());
        replica = new LearnerReplica(policy.epoch(), start.timing(), syncedIndex, loop.nowNanos(), this);
        clients = new ClientService(node, server, store.database(), replica, policy, this);
        link = LeaderLink.to(stock, start.observer(), syncedIndex, socket, this);
        if (stock) {
            // What it had us apply is committed, and it may have proposed more already.
            replica.receive(new ToLearner.Proposal(store.lastZxid(), syncedIndex, 0, Level.DURABLE), loop.nowNanos());
        }
    }

    void begin() {
        begin(true);
        if (!isOver()) {
            link.start(loop);
        }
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
    void work(long nowNanos) {
        if (store.unpersistedBytes() > MAX_UNPERSISTED_BYTES) {
            stepDown("the disk has fallen too far behind");
        }
    }

    @Override
    boolean hasWork(long nowNanos) {
        return false;
    }

    @Override
    List<? extends PeerLink> stageLinks() {
        link.stage();
        return List.of(link);
    }

    @Override
    void closeLinks() {
        link.close();
    }

    @Override
    public @Nullable Code refusal(@Nullable Write write) {
        return stock && write != null && write.needsNewerFormat() ? Code.UNIMPLEMENTED : null;
    }

    @Override
    public void submit(Write write, Level level) {
        if (!isOver()) {
            link.submit(write, level);
            wake();
        }
    }

    @Override
    public void resume(long sessionId, int timeoutMillis, long presentedZxid, Consumer<Boolean> verdict) {
        link.resume(sessionId, timeoutMillis, presentedZxid, verdict);
        wake();
    }

    @Override
    public long append(LogEntry entry) {
        // A stock leader can send a transaction twice. A gap is refused, and breaks the link.
        if (entry.zxid() > store.lastZxid()) {
            store.append(entry);
        }
        return store.lastZxid();
    }

    @Override
    public void receive(ToLearner message) {
        replica.receive(message, loop.nowNanos());
        wake();
    }

    @Override
    public void requireForceSync() {
        store.setForceSync(true);
    }

    @Override
    public void drainTouches(BiConsumer<Long, Integer> sink) {
        clients.drainTouches(sink);
    }

    @Override
    public void broken(Throwable cause) {
        if (cause instanceof Error) {
            node.halt(cause);
        }
        stepDown("the link to the leader broke: " + cause);
    }

    @Override
    public void send(ToLeader message) {
        link.send(message);
    }
}
