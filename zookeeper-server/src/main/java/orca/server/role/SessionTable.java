package orca.server.role;

import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import orca.cad.Zxids;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.server.SessionTracker;
import org.jspecify.annotations.Nullable;

/** Who owns each session and when it runs out. Only a leader's table decides anything. */
final class SessionTable implements SessionTracker {

    private static final class Entry {
        private long deadlineNanos;
        /** The link to the server that the session is connected to, once that is known. */
        private @Nullable Object owner;
        private boolean closing;
        /** It lost an acknowledged write. It is never renewed, but keeps its ephemerals until its deadline. */
        private boolean doomed;
    }

    private final LongObjectMap<Entry> entries = new LongObjectHashMap<>();
    private final LongSupplier clock;

    SessionTable(Map<Long, Integer> timeouts, LongSupplier clock) {
        this.clock = clock;
        timeouts.forEach(this::addSession);
    }

    /** Hands a session to a new owner, and says whether it is still good. */
    boolean resume(long id, int timeoutMillis, Object owner, boolean lostWrite) {
        Entry entry = entries.get(id);
        if (entry == null) {
            return false;
        }
        entry.doomed |= lostWrite;
        boolean good = touchSession(id, timeoutMillis);
        if (good) {
            entry.owner = owner;
        }
        return good;
    }

    List<Long> overdue(long nowNanos) {
        List<Long> overdue = new ArrayList<>();
        for (LongObjectMap.PrimitiveEntry<Entry> each : entries.entries()) {
            if (!each.value().closing && each.value().deadlineNanos <= nowNanos) {
                overdue.add(each.key());
            }
        }
        return overdue;
    }

    @Override
    public void addSession(long id, int timeoutMillis) {
        if (!entries.containsKey(id)) {
            entries.put(id, new Entry());
            touchSession(id, timeoutMillis);
        }
    }

    @Override
    public boolean touchSession(long id, int timeoutMillis) {
        Entry entry = entries.get(id);
        if (entry == null || entry.closing || entry.doomed) {
            return false;
        }
        entry.deadlineNanos =
                Math.max(entry.deadlineNanos, clock.getAsLong() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis));
        return true;
    }

    @Override
    public void setSessionClosing(long id) {
        Entry entry = entries.get(id);
        if (entry != null) {
            entry.closing = true;
        }
    }

    @Override
    public void removeSession(long id) {
        entries.remove(id);
    }

    @Override
    public void checkSession(long id, Object owner)
            throws KeeperException.SessionExpiredException, KeeperException.SessionMovedException {
        Entry entry = living(id);
        if (entry.owner == null) {
            entry.owner = owner;
        } else if (!entry.owner.equals(owner)) {
            throw new KeeperException.SessionMovedException();
        }
    }

    @Override
    public void setOwner(long id, Object owner) throws KeeperException.SessionExpiredException {
        living(id).owner = owner;
    }

    @Override
    public void dumpSessions(PrintWriter out) {
        Instant now = Instant.now();
        long nowNanos = clock.getAsLong();
        Map<Instant, List<Long>> bySecond = new TreeMap<>();
        entries.forEach((id, entry) -> bySecond.computeIfAbsent(
                now.plusNanos(entry.deadlineNanos - nowNanos).truncatedTo(ChronoUnit.SECONDS),
                second -> new ArrayList<>()).add(id));
        out.println("Session Sets (" + bySecond.size() + "):");
        bySecond.forEach((second, ids) -> {
            out.println(ids.size() + " expire at " + second + ":");
            ids.forEach(id -> out.println("\t" + Zxids.hex(id)));
        });
    }

    @Override
    public long createSession(int timeoutMillis) {
        throw new UnsupportedOperationException("The server that a client connects to picks its session id");
    }

    @Override
    public void shutdown() {}

    private Entry living(long id) throws KeeperException.SessionExpiredException {
        Entry entry = entries.get(id);
        if (entry == null || entry.closing || entry.doomed) {
            throw new KeeperException.SessionExpiredException();
        }
        return entry;
    }
}
