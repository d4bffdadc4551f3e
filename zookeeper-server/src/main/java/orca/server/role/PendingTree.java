package orca.server.role;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import orca.server.storage.Tree;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.server.DataNode;
import org.jspecify.annotations.Nullable;

/** The tree as it will be once every prepared transaction is applied, in as much detail as preparing needs. */
final class PendingTree {

    /** What a write's checks look at. {@code cversion} counts the children ever created. */
    record Node(int version, int aversion, int cversion, int children, long owner, List<ACL> acl) {
        Node withChildren(int created, int added) {
            return new Node(version, aversion, cversion + created, children + added, owner, acl);
        }
    }

    /** A node's state after a transaction; null if that deletes it. */
    private record Pending(String path, long zxid, @Nullable Node node) {
        long owner() {
            return node == null ? 0 : node.owner();
        }
    }

    private record Undo(String path, @Nullable Pending before) {}

    private final Tree tree;
    private final Map<String, Pending> latest = new HashMap<>();
    private final Deque<Pending> inOrder = new ArrayDeque<>();
    /** Those of {@link #inOrder} that have an owner, so that closing a session does not search them all. */
    private final Map<Long, Deque<Pending>> byOwner = new HashMap<>();
    private final Deque<Undo> undo = new ArrayDeque<>();
    private long zxid;

    PendingTree(Tree tree) {
        this.tree = tree;
    }

    /** Starts on the next transaction, and forgets what has been applied. */
    void begin(long nextZxid) {
        zxid = nextZxid;
        undo.clear();
        while (!inOrder.isEmpty() && inOrder.getFirst().zxid() <= tree.lastProcessedZxid) {
            Pending applied = inOrder.removeFirst();
            disown(applied, Deque::removeFirst);
            latest.computeIfPresent(applied.path(), (path, last) -> last.zxid() == applied.zxid() ? null : last);
        }
    }

    /** Takes back everything since {@link #begin}. */
    void abandon() {
        for (Undo last = undo.pollLast(); last != null; last = undo.pollLast()) {
            disown(inOrder.removeLast(), Deque::removeLast);
            if (last.before() == null) {
                latest.remove(last.path());
            } else {
                latest.put(last.path(), last.before());
            }
        }
    }

    @Nullable Node get(String path) {
        Pending pending = latest.get(Tree.key(path));
        if (pending != null) {
            return pending.node();
        }
        DataNode node = tree.getNode(path);
        return node == null ? null : new Node(node.stat.getVersion(), node.stat.getAversion(), node.stat.getCversion(),
                node.getChildren().size(), node.stat.getEphemeralOwner(), tree.getACL(node));
    }

    boolean isChanging(String path) {
        return latest.containsKey(path);
    }

    void put(String path, @Nullable Node node) {
        Pending pending = new Pending(Tree.key(path), zxid, node);
        inOrder.add(pending);
        if (pending.owner() != 0) {
            byOwner.computeIfAbsent(pending.owner(), owner -> new ArrayDeque<>(1)).add(pending);
        }
        undo.add(new Undo(pending.path(), latest.put(pending.path(), pending)));
    }

    void delete(String path) {
        String parent = Tree.parentOf(path);
        put(parent, Objects.requireNonNull(get(parent)).withChildren(0, -1));
        put(path, null);
    }

    void deleteEphemerals(long sessionId) {
        Set<String> candidates = tree.getEphemerals(sessionId);
        byOwner.getOrDefault(sessionId, new ArrayDeque<>(0)).forEach(each -> candidates.add(each.path()));
        for (String path : candidates) {
            Node node = get(path);
            if (node != null && node.owner() == sessionId && sessionId != 0) {
                delete(path);
            }
        }
    }

    private void disown(Pending gone, Consumer<Deque<Pending>> removal) {
        if (gone.owner() != 0) {
            byOwner.computeIfPresent(gone.owner(), (owner, owned) -> {
                removal.accept(owned);
                return owned.isEmpty() ? null : owned;
            });
        }
    }
}
