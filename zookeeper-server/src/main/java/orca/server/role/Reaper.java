package orca.server.role;

import java.util.List;
import java.util.concurrent.TimeUnit;
import orca.server.storage.Owners;
import orca.server.storage.Tree;
import org.apache.zookeeper.server.DataNode;

/** Finds the container and TTL nodes that are due for deletion, under ZooKeeper 3.9's system properties. */
final class Reaper {
    private final long intervalMillis = Math.max(1, Long.getLong("znode.container.checkIntervalMs", 60_000));
    private final long maxPerMinute = Long.getLong("znode.container.maxPerMinute", 10_000);
    /** How long a container that never had a child may stay; 0 for ever. */
    private final long maxNeverUsedMillis = Long.getLong("znode.container.maxNeverUsedIntervalMs", 0);

    private final Tree tree;
    private long checkedAtNanos;

    Reaper(Tree tree, long nowNanos) {
        this.tree = tree;
        checkedAtNanos = nowNanos;
    }

    List<String> due(long nowNanos) {
        long elapsedMillis = TimeUnit.NANOSECONDS.toMillis(nowNanos - checkedAtNanos);
        if (elapsedMillis < intervalMillis) {
            return List.of();
        }
        checkedAtNanos = nowNanos;
        return tree.selfDeleting().stream().filter(path -> isDue(tree.getNode(path)))
                .limit(Math.max(1, maxPerMinute * elapsedMillis / TimeUnit.MINUTES.toMillis(1))).toList();
    }

    private boolean isDue(DataNode node) {
        long owner = node.stat.getEphemeralOwner();
        long lifeMillis = owner == Owners.CONTAINER ? maxNeverUsedMillis : Owners.ttlMillis(owner);
        boolean outlived = lifeMillis > 0 && System.currentTimeMillis() - node.stat.getMtime() > lifeMillis;
        return node.getChildren().isEmpty() && (outlived || (owner == Owners.CONTAINER && node.stat.getCversion() > 0));
    }
}
