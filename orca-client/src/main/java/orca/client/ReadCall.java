package orca.client;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import orca.cad.Mode;
import orca.cad.Zxids;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Quotas;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** Takes a read from server to server until one answers it. */
final class ReadCall<T> extends Call<ReadResult<T>> {
    /** After this long without an answer, another server is asked as well. */
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Read<T> read;
    private final String path;
    private final long minIndex;
    /** Whether the version comes from outside, so that the ensemble may never have had it. */
    private final boolean foreign;
    /** Those whose answer is awaited, and those that have failed since the last pause. */
    private final List<Link> asked = new ArrayList<>(2);
    private final List<Link> awaited = new ArrayList<>(2);
    private long askedAtNanos;
    private int redirects;
    private boolean paused;

    ReadCall(Dispatcher dispatcher, Read<T> read) {
        this(dispatcher, read, dispatcher.minIndex(read.level, dispatcher.chroot.add(read.path)), false);
    }

    ReadCall(Dispatcher dispatcher, Read<T> read, long minIndex, boolean foreign) {
        super(dispatcher);
        this.read = read;
        this.minIndex = minIndex;
        this.foreign = foreign;
        path = dispatcher.chroot.add(read.path);
    }

    @Override
    void start() {
        KeeperException failure = ask();
        if (failure != null) {
            result.completeExceptionally(failure);
        }
    }

    @Override
    void tick(long nowNanos) {
        synchronized (this) {
            if (awaited.isEmpty() ? !paused : nowNanos - askedAtNanos < PATIENCE_NANOS) {
                return;
            }
            awaited.forEach(Link::probe);
            asked.retainAll(awaited);
        }
        start();
    }

    @Override
    String describe() {
        return read + (minIndex == 0 ? "" : ", which needs version " + Zxids.hex(minIndex));
    }

    /** Sends the read to the best server that is left, or pauses. Returns why it must fail, if it must. */
    private synchronized @Nullable KeeperException ask() {
        List<Link.Ready> candidates = dispatcher.router.candidates(asked);
        // Only now: a server is not a candidate until its epoch has been checked for a loss.
        LostWriteException loss = read.level.coversOwnWrites() ? dispatcher.provisional.failure() : null;
        paused = candidates.isEmpty();
        if (loss != null || paused || result.isDone()) {
            return loss;
        }
        Link.Ready server = choose(candidates);
        Status status = server.status();
        Optional<String> obstacle = read.level.obstacleIn(status.mode(), status.forceSync());
        if (obstacle.isPresent()) {
            return new OrcaException(Code.UNIMPLEMENTED, "This ensemble cannot give " + read + ": " + obstacle.get());
        }
        boolean waits = status.leads() || candidates.stream().noneMatch(each -> each.status().leads());
        var packet = read.packet(path, new Packet.Terms(status.epoch(), minIndex, maxAgeNanos(), waits));
        asked.add(server.link());
        awaited.add(server.link());
        askedAtNanos = System.nanoTime();
        server.link().send(server.handle(), packet, code -> answered(server, code, packet));
        return null;
    }

    private Link.Ready choose(List<Link.Ready> candidates) {
        List<Link.Ready> able = Router.prefer(candidates,
                each -> each.status().leads() || (redirects == 0 && isLikelyToAnswer(each)));
        List<Link.Ready> nearest = Router.nearest(candidates);
        if (Collections.disjoint(able, nearest)) {
            // What is known of it may merely be old.
            nearest.stream().map(Link.Ready::link).filter(link -> !link.isKnownToHold(minIndex)).forEach(Link::probe);
        }
        return Router.any(Router.nearest(able));
    }

    private boolean isLikelyToAnswer(Link.Ready follower) {
        Mode mode = follower.status().mode();
        if (read.level.isTimed()) {
            return (maxAgeNanos() > 0 || mode == Mode.LINEARIZABLE) && follower.link().mayMeet(maxAgeNanos());
        }
        return follower.link().isKnownToHold(minIndex)
                && (mode != Mode.STRONG || read.level.kind() != Consistency.Kind.ENSEMBLE);
    }

    private long maxAgeNanos() {
        return read.level.isTimed() ? read.level.bound().toNanos()
                : read.level.kind() == Consistency.Kind.ENSEMBLE ? Packet.AS_THE_MODE : Packet.ANY_AGE;
    }

    private void answered(Link.Ready server, int code, Packet<Read.Found<T>> reply) {
        if (code == Packet.BEHIND || code == Packet.OTHER_EPOCH || Packet.isBroken(code)) {
            retry(server, code == Packet.BEHIND);
            return;
        }
        long seenIndex = reply.header.getZxid();
        if (code == Code.OK.intValue()) {
            Read.Found<T> found = reply.body();
            succeed(found.value(), found.stat(), note(found.stat(), seenIndex), server);
            return;
        }
        // That a node is missing, or closed to this client, is something read as well.
        dispatcher.reads.noteForAll(seenIndex);
        if (code == Code.NONODE.intValue() && read.ifAbsent != null) {
            succeed(read.ifAbsent, null, seenIndex, server);
        } else {
            result.completeExceptionally(KeeperException.create(Code.get(code), read.path));
        }
    }

    private void retry(Link.Ready server, boolean behind) {
        // Where reads are not ordered, a leader that has been replaced by a later epoch's may not know it.
        boolean conclusive = server.status().mode().ordersReads() || server.status().epoch() >= Zxids.epoch(minIndex);
        boolean unknown;
        synchronized (this) {
            awaited.remove(server.link());
            redirects += behind ? 1 : 0;
            unknown = foreign && behind && conclusive && awaited.isEmpty()
                    && dispatcher.router.candidates(asked).isEmpty();
        }
        if (behind && read.level.isTimed()) {
            server.link().failed(maxAgeNanos());
        }
        if (unknown) {
            fail(Code.BADARGUMENTS, "No server has reached the token's version " + Zxids.hex(minIndex)
                    + ". Is it from another ensemble, or were the data restored from a backup?");
        } else {
            start();
        }
    }

    /** Remembers what the answer showed, and returns its version. */
    private long note(@Nullable Stat stat, long seenIndex) {
        if (stat == null) {
            return seenIndex;
        }
        // A Stat has no zxid for a change of ACL, nor for a quota's count.
        boolean undated = stat.getAversion() != 0 || path.startsWith(Quotas.quotaZookeeper);
        long version = undated ? seenIndex : Math.max(stat.getMzxid(), stat.getPzxid());
        dispatcher.reads.noteForAll(stat.getPzxid());
        dispatcher.reads.note(path, version);
        return version;
    }

    private void succeed(T value, @Nullable Stat stat, long version, Link.Ready server) {
        int redirected;
        synchronized (this) {
            redirected = redirects;
        }
        result.complete(new ReadResult<>(value, stat, version, server.status().id(), redirected));
    }
}
