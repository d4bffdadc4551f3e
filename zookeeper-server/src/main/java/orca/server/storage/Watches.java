package orca.server.storage;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import orca.cad.Zxids;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.data.ACL;

/** Who watches which path, and how. Monitoring threads read it, hence the lock. */
public final class Watches {

    /** The ways to watch a path. */
    public enum Kind {
        /** Once, for the node's creation, deletion or data. */
        DATA,
        /** Once, for the node's deletion or list of children. */
        CHILDREN,
        /** For all of those, until it is removed. */
        PERSISTENT,
        /** For the creation, deletion or data of the node and its descendants, until it is removed. */
        RECURSIVE
    }

    /** A connection, as far as watches go. */
    public interface Subscriber {
        /** Tells of a change to a node with this ACL. It must not alter any watch. */
        void changed(WatchedEvent event, List<ACL> acl);

        long getSessionId();
    }

    private static final class Table {
        private final Map<String, Set<Subscriber>> byPath = new HashMap<>();
        private final Map<Subscriber, Set<String>> bySubscriber = new HashMap<>();
    }

    private final Map<Kind, Table> tables = new EnumMap<>(Kind.class);
    private int size;

    public synchronized void add(Kind kind, String path, Subscriber subscriber) {
        Table table = table(kind);
        if (table.byPath.computeIfAbsent(path, key -> new HashSet<>(2)).add(subscriber)) {
            table.bySubscriber.computeIfAbsent(subscriber, key -> new HashSet<>()).add(path);
            size++;
        }
    }

    public synchronized boolean contains(Kind kind, String path, Subscriber subscriber) {
        return table(kind).byPath.getOrDefault(path, Set.of()).contains(subscriber);
    }

    public synchronized boolean remove(Kind kind, String path, Subscriber subscriber) {
        boolean present = unlink(table(kind).byPath, path, subscriber);
        if (present) {
            unlink(table(kind).bySubscriber, subscriber, path);
            size--;
        }
        return present;
    }

    public synchronized void removeAll(Subscriber subscriber) {
        tables.forEach((kind, table) -> List.copyOf(table.bySubscriber.getOrDefault(subscriber, Set.of()))
                .forEach(path -> remove(kind, path, subscriber)));
    }

    /** Only the event loop, which makes every change, may ask this without the lock. */
    boolean isEmpty() {
        return size == 0;
    }

    synchronized int size() {
        return size;
    }

    /** Tells each subscriber once, however many of its watches match. */
    synchronized void fire(EventType type, String path, List<ACL> acl) {
        Set<Subscriber> matched = new HashSet<>(table(Kind.PERSISTENT).byPath.getOrDefault(path, Set.of()));
        if (type != EventType.NodeChildrenChanged) {
            consume(Kind.DATA, path, matched);
            Map<String, Set<Subscriber>> recursive = table(Kind.RECURSIVE).byPath;
            for (int end = path.length(); end >= 0 && !recursive.isEmpty(); end = path.lastIndexOf('/', end - 1)) {
                matched.addAll(recursive.getOrDefault(end == 0 ? "/" : path.substring(0, end), Set.of()));
            }
        }
        if (type == EventType.NodeChildrenChanged || type == EventType.NodeDeleted) {
            consume(Kind.CHILDREN, path, matched);
        }
        WatchedEvent event = new WatchedEvent(type, KeeperState.SyncConnected, path);
        matched.forEach(subscriber -> subscriber.changed(event, acl));
    }

    /** The watches on data, by session or by path, as the four-letter words list them. */
    synchronized Map<String, Set<String>> list(boolean byPath) {
        Map<String, Set<String>> listing = new LinkedHashMap<>();
        for (Kind kind : List.of(Kind.DATA, Kind.PERSISTENT, Kind.RECURSIVE)) {
            table(kind).bySubscriber.forEach((subscriber, paths) -> {
                String session = Zxids.hex(subscriber.getSessionId());
                paths.forEach(path -> listing.computeIfAbsent(byPath ? path : session, key -> new LinkedHashSet<>())
                        .add(byPath ? session : path));
            });
        }
        return listing;
    }

    private void consume(Kind kind, String path, Set<Subscriber> matched) {
        Table table = table(kind);
        Set<Subscriber> subscribers = table.byPath.remove(path);
        if (subscribers != null) {
            subscribers.forEach(subscriber -> unlink(table.bySubscriber, subscriber, path));
            size -= subscribers.size();
            matched.addAll(subscribers);
        }
    }

    private Table table(Kind kind) {
        return tables.computeIfAbsent(kind, key -> new Table());
    }

    private static <K, V> boolean unlink(Map<K, Set<V>> index, K key, V value) {
        Set<V> values = index.get(key);
        boolean present = values != null && values.remove(value);
        if (values != null && values.isEmpty()) {
            index.remove(key);
        }
        return present;
    }
}
