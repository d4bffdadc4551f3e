package orca.server.client;

import java.nio.ByteBuffer;
import java.util.List;
import orca.server.storage.Database;
import orca.server.storage.Tree;
import orca.server.storage.Watches;
import orca.server.wire.Fields;
import orca.server.wire.Opcodes;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.server.DataNode;
import org.jspecify.annotations.Nullable;

/** The requests that add, restore, check and remove watches. Each returns its error code. */
final class WatchRequests {
    private final Tree tree;
    private final Watches watches;

    WatchRequests(Tree tree) {
        this.tree = tree;
        watches = tree.watches();
    }

    int add(ByteBuffer in, ClientConnection client) {
        String path = Fields.string(in);
        int mode = in.getInt();
        if (mode != 0 && mode != 1) {
            return Code.MARSHALLINGERROR.intValue();
        }
        watches.add(mode == 0 ? Watches.Kind.PERSISTENT : Watches.Kind.RECURSIVE, path, client);
        return 0;
    }

    int find(ByteBuffer in, ClientConnection client, boolean remove) {
        String path = Fields.string(in);
        List<Watches.Kind> kinds = switch (in.getInt()) {
            case 1 -> List.of(Watches.Kind.CHILDREN);
            case 2 -> List.of(Watches.Kind.DATA);
            case 3 -> List.of(Watches.Kind.values());
            case 4 -> List.of(Watches.Kind.PERSISTENT);
            case 5 -> List.of(Watches.Kind.RECURSIVE);
            default -> throw new IllegalArgumentException("Unknown type of watch");
        };
        boolean found = false;
        for (Watches.Kind kind : kinds) {
            found |= remove ? watches.remove(kind, path, client) : watches.contains(kind, path, client);
        }
        return found ? 0 : Opcodes.ERROR_NO_WATCHER;
    }

    /** Sets a reconnecting client's watches again, firing those whose event it has missed. */
    int restore(ByteBuffer in, ClientConnection client, boolean withPersistent) {
        long seenZxid = in.getLong();
        for (String path : Fields.list(in, Fields::string)) {
            DataNode node = tree.getNode(path);
            restore(Watches.Kind.DATA, path, client, node == null ? EventType.NodeDeleted
                    : node.stat.getMzxid() > seenZxid ? EventType.NodeDataChanged : null);
        }
        for (String path : Fields.list(in, Fields::string)) {
            restore(Watches.Kind.DATA, path, client, tree.getNode(path) == null ? null : EventType.NodeCreated);
        }
        for (String path : Fields.list(in, Fields::string)) {
            DataNode node = tree.getNode(path);
            restore(Watches.Kind.CHILDREN, path, client, node == null ? EventType.NodeDeleted
                    : node.stat.getPzxid() > seenZxid ? EventType.NodeChildrenChanged : null);
        }
        if (withPersistent) {
            Fields.list(in, Fields::string).forEach(path -> watches.add(Watches.Kind.PERSISTENT, path, client));
            Fields.list(in, Fields::string).forEach(path -> watches.add(Watches.Kind.RECURSIVE, path, client));
        }
        return 0;
    }

    private void restore(Watches.Kind kind, String path, ClientConnection client, @Nullable EventType missed) {
        // The membership is fixed, and need not be a node of the tree.
        if (missed == null || path.equals(Database.CONFIG_PATH)) {
            watches.add(kind, path, client);
            return;
        }
        DataNode node = tree.getNode(path);
        if (node == null || client.mayRead(tree.getACL(node))) {
            client.process(new WatchedEvent(missed, KeeperState.SyncConnected, path));
        }
    }
}
