package orca.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntConsumer;
import orca.cad.EpochRecord;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.ZooKeeper;
import org.jspecify.annotations.Nullable;

/** The way to one server: keeps a session open, and knows the server's status, distance and progress. */
final class Link {
    private static final String EPOCH_RECORD = "/zookeeper/orca";
    private static final long PROBE_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** A server that owes a probe its answer for this long, beyond its round trip, is asked last. */
    private static final long OVERDUE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    /** A server that turned this client away is tried again, since it may have been upgraded. */
    private static final long RETRY_REFUSED_NANOS = TimeUnit.SECONDS.toNanos(5);

    /** A connection on which the server's epoch has been checked. */
    record Ready(Link link, Handle handle, Status status) {}

    final Distance distance = new Distance();

    private final InetSocketAddress address;
    private final OrcaClient.Options options;
    private final Provisional provisional;
    private final Executor timer;
    private final AtomicLong knownIndex = new AtomicLong();

    private volatile @Nullable Ready ready;
    private volatile @Nullable String refusal;
    private volatile @Nullable Thread eventThread;
    /** The loosest staleness bound that the server has failed since its last probe, or -1. */
    private volatile long failedBoundNanos = -1;
    private volatile boolean probing;
    private volatile long probedAtNanos;
    private @Nullable Handle handle;
    /** Counts handles, so that the events of an earlier one are ignored. */
    private int generation;
    private long refusedAtNanos;
    private boolean closed;

    Link(InetSocketAddress address, OrcaClient.Options options, Provisional provisional, Executor timer) {
        this.address = address;
        this.options = options;
        this.provisional = provisional;
        this.timer = timer;
    }

    @Nullable Ready ready() {
        return ready;
    }

    /** Why the server will not serve this client, or null. */
    @Nullable String refusal() {
        return refusal;
    }

    boolean isEventThread() {
        return Thread.currentThread().equals(eventThread);
    }

    boolean isKnownToHold(long version) {
        return version <= knownIndex.get();
    }

    void holds(long version) {
        knownIndex.accumulateAndGet(version, Math::max);
    }

    boolean mayMeet(long boundNanos) {
        return boundNanos > failedBoundNanos;
    }

    void failed(long boundNanos) {
        failedBoundNanos = Math.max(failedBoundNanos, boundNanos);
    }

    boolean isOverdue(long nowNanos) {
        return probing && nowNanos - probedAtNanos - OVERDUE_NANOS > distance.nanos();
    }

    /** Reports the reply's error code later, and with no lock held. */
    void send(Handle via, Packet<?> packet, IntConsumer done) {
        long sentAtNanos = System.nanoTime();
        via.send(packet, code -> {
            if (Packet.isBroken(code) || code == Packet.OTHER_EPOCH) {
                timer.execute(() -> {
                    disconnected(via);
                    done.accept(code);
                });
            } else {
                distance.measured(sentAtNanos, System.nanoTime());
                holds(packet.header.getZxid());
                done.accept(code);
            }
        });
    }

    /** Replaces a session that is over, and probes when that is due. */
    synchronized void tick(long nowNanos) {
        if (closed || (refusal != null && handle == null && nowNanos - refusedAtNanos < RETRY_REFUSED_NANOS)) {
            return;
        }
        if (handle == null) {
            open();
        } else if (handle.getState() == ZooKeeper.States.AUTH_FAILED) {
            refuse("it did not accept the credentials");
        } else if (!handle.getState().isAlive()) {
            drop();
            open();
        } else if (ready == null || nowNanos - probedAtNanos > PROBE_INTERVAL_NANOS) {
            probe();
        }
    }

    /** Asks for the server's status, unless that is under way. */
    synchronized void probe() {
        Handle via = handle;
        if (!probing && via != null && via.getState().isConnected()) {
            probing = true;
            probedAtNanos = System.nanoTime();
            var packet = new Packet<>(OpCode.ping, new Packet.Terms(0, 0, Packet.ANY_AGE, false), out -> { },
                    Status::read);
            send(via, packet, code -> probed(via, code, packet));
        }
    }

    /** Returns the thread that ends the session, if there is one. */
    synchronized Optional<Thread> close() {
        closed = true;
        return drop();
    }

    @Override
    public String toString() {
        return Handle.nameOf(address);
    }

    private void open() {
        int opened = ++generation;
        try {
            Handle fresh = new Handle(address, (int) options.sessionTimeout().toMillis(), options.config(),
                    event -> changed(opened, event));
            options.credentials().forEach(each -> fresh.addAuthInfo(each.getKey(), each.getValue()));
            handle = fresh;
        } catch (IOException | RuntimeException e) {
            refuse(e.toString());
        }
    }

    private synchronized void changed(int source, WatchedEvent event) {
        if (source == generation) {
            eventThread = Thread.currentThread();
            if (event.getState() == KeeperState.SyncConnected) {
                probe();
            } else if (event.getState() != KeeperState.SaslAuthenticated) {
                ready = null;
            }
        }
    }

    private synchronized void disconnected(Handle via) {
        if (via.equals(handle)) {
            ready = null;
        }
    }

    private synchronized void probed(Handle via, int code, Packet<Status> probe) {
        if (!via.equals(handle)) {
            return;
        }
        if (code == Code.UNIMPLEMENTED.intValue()) {
            refuse("it is stock ZooKeeper, or an ORCA release without per-request consistency");
        } else if (code != Code.OK.intValue()) {
            probing = false;
        } else if (ready != null && ready.status.epoch() == probe.body().epoch()) {
            publish(via, probe.body());
        } else {
            ready = null;
            var packet = Read.data(EPOCH_RECORD)
                    .packet(EPOCH_RECORD, new Packet.Terms(probe.body().epoch(), 0, Packet.ANY_AGE, false));
            send(via, packet, outcome -> entered(via, probe.body(), outcome, packet));
        }
    }

    private synchronized void entered(Handle via, Status status, int code, Packet<Read.Found<byte[]>> reply) {
        if (!via.equals(handle)) {
            return;
        }
        if (Packet.isBroken(code) || code == Packet.OTHER_EPOCH) {
            probing = false;
            return;
        }
        provisional.entered(status.epoch(),
                code == Code.OK.intValue() ? parse(reply.body().value()) : EpochRecord.NONE);
        publish(via, status);
    }

    private void publish(Handle via, Status status) {
        provisional.durable(status.durableIndex());
        failedBoundNanos = -1;
        refusal = null;
        probing = false;
        ready = new Ready(this, via, status);
    }

    private void refuse(String reason) {
        refusal = reason;
        refusedAtNanos = System.nanoTime();
        drop();
    }

    private Optional<Thread> drop() {
        Optional<Thread> closer = Optional.ofNullable(handle).map(Handle::closeInBackground);
        generation++;
        handle = null;
        ready = null;
        probing = false;
        return closer;
    }

    /** Without a record nothing can be vouched for, which is what an empty one says. */
    private static EpochRecord parse(byte[] data) {
        try {
            return EpochRecord.parse(new String(data, UTF_8));
        } catch (IllegalArgumentException e) {
            return EpochRecord.NONE;
        }
    }
}
