package orca.server.client;

import java.nio.ByteBuffer;
import java.util.Set;
import java.util.TreeSet;
import orca.cad.LeaderReplica;
import orca.cad.Level;
import orca.cad.Replica;
import orca.cad.Zxids;
import orca.server.wire.Opcodes;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.jspecify.annotations.Nullable;

/**
 * The terms that {@code orca-client} puts around an ordinary request, whose body follows them. A read gets its ordinary
 * reply, a write's reply begins with a {@link #receipt}, and a ping is answered with the server's {@link #status}.
 *
 * @param epoch the one whose mode and history the client has checked
 * @param minIndex what must be applied before a read executes
 * @param maxAgeNanos how stale a read may be, or {@link #AS_THE_MODE} or {@link #ANY_AGE}
 * @param waits for a read, whether to take a barrier rather than be refused; for a write, whether it must be durable
 */
record Envelope(int type, long epoch, long minIndex, long maxAgeNanos, boolean waits) {
    private static final long AS_THE_MODE = -1;
    private static final long ANY_AGE = Long.MAX_VALUE;
    private static final int BYTES = Integer.BYTES + 3 * Long.BYTES + 1;

    /** Returns null if it is cut short. */
    static @Nullable Envelope read(ByteBuffer in) {
        return in.remaining() < BYTES ? null
                : new Envelope(in.getInt(), in.getLong(), in.getLong(), in.getLong(), in.get() != 0);
    }

    /** The error for terms that no wait would meet, or null. */
    @Nullable Integer refusal(ClientService service) {
        if (type != OpCode.ping && epoch != Zxids.epoch(service.replica.lastIndex())) {
            return Opcodes.ERROR_OTHER_EPOCH;
        }
        boolean bounded = maxAgeNanos != AS_THE_MODE && maxAgeNanos != ANY_AGE;
        if (bounded && (maxAgeNanos < 0 || !service.policy.epoch().mode().ordersReads())) {
            return Code.BADARGUMENTS.intValue();
        }
        return null;
    }

    /** Whether the read is subject to the mode's own lease check. */
    boolean needsLease() {
        return maxAgeNanos == AS_THE_MODE;
    }

    /** Whether this server's state is too old for the read. */
    boolean isAheadOf(ClientService service) {
        return minIndex > service.check.appliedIndex() || (!needsLease() && maxAgeNanos != ANY_AGE
                && !service.replica.isFresh(maxAgeNanos, service.loop.nowNanos()));
    }

    static Answer status(ClientService service) {
        Replica replica = service.replica;
        return new Answer().index(service.server.getServerId()).index(Zxids.epoch(replica.lastIndex()))
                .text(service.policy.epoch().mode().key()).flag(service.policy.epoch().forceSync())
                .flag(replica instanceof LeaderReplica).flag(replica.isInContact(service.loop.nowNanos()))
                .index(replica.durableIndex());
    }

    /** A write's zxid, whether it is durable, and who holds it. The last two are as of when the reply leaves. */
    static Answer receipt(ClientService service, long zxid) {
        return new Answer().index(zxid).late(() -> {
            Set<Long> holders = new TreeSet<>(service.replica.holders(zxid));
            holders.add(service.server.getServerId());
            Answer rest = new Answer().flag(service.replica.hasReached(Level.DURABLE, zxid)).number(holders.size());
            holders.forEach(rest::index);
            return rest;
        });
    }
}
