package org.apache.zookeeper.server;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.StatPersisted;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** Opens the package-private parts of the data tree that reads, snapshots and replay need. */
@NullMarked
public final class TreeInternals {
    private TreeInternals() {}

    /** A node as it is now, without its children. The caller holds the node's monitor. */
    public static DataNode copy(DataNode node) {
        StatPersisted stat = new StatPersisted();
        DataTree.copyStatPersisted(node.stat, stat);
        return new DataNode(null, node.data, node.acl, stat);
    }

    public static byte @Nullable [] data(DataNode node) {
        return node.data;
    }

    public static ReferenceCountedACLCache acls(DataTree tree) {
        return tree.aclCache;
    }

    public static void replaceAcl(DataTree tree, DataNode node, List<ACL> acl) {
        tree.aclCache.removeUsage(node.acl);
        node.acl = tree.aclCache.convertAcls(acl);
    }

    /** Visits a node and all below it, however deep. Nothing may change the tree meanwhile. */
    public static void walk(DataTree tree, String root, Consumer<String> visitor) {
        Deque<String> open = new ArrayDeque<>(List.of(root));
        while (!open.isEmpty()) {
            String path = open.pop();
            DataNode node = tree.getNode(path);
            if (node != null) {
                visitor.accept(path);
                node.getChildren().forEach(child -> open.push(path + "/" + child));
            }
        }
    }
}
