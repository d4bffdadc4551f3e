package orca.client;

import java.util.List;
import java.util.Set;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * The acknowledgement of a {@link Write}.
 *
 * @param version its zxid
 * @param durable whether it was fsynced on a quorum when it was acknowledged. If not, all of this is provisional
 * @param holders the ids of the servers known to hold it, in memory or on disk. There may be more
 * @param nodes what each operation left, in order: one, unless the write is a multi
 */
public record WriteResult(long version, boolean durable, Set<Long> holders, List<Node> nodes) {

    /**
     * What one operation left.
     *
     * @param path with its number, after a sequential create
     * @param stat null after a delete or a check
     */
    public record Node(String path, @Nullable Stat stat) {}
}
