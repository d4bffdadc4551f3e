package orca.server.storage;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import orca.server.wire.Jute;
import org.apache.jute.BinaryOutputArchive;
import org.apache.zookeeper.server.DataNode;
import org.apache.zookeeper.server.TreeInternals;
import org.jspecify.annotations.Nullable;

/**
 * The tree exactly as it was at one zxid, for another thread to write out while it goes on changing. A node is
 * copied just before its first change, so taking an image does not pause the server.
 */
public final class TreeImage implements AutoCloseable {
    private record Node(DataNode content, List<String> children) {}

    private record Position(String path, Iterator<String> children) {}

    private final Tree tree;
    private final long zxid;
    private final Map<Long, Integer> sessions;
    private final ByteArrayOutputStream acls = new ByteArrayOutputStream();
    private final Map<String, Node> beforeChange = new ConcurrentHashMap<>();
    private volatile boolean closed;

    /** Must run on the thread that applies transactions, between two of them. */
    TreeImage(Tree tree) {
        this.tree = tree;
        zxid = tree.lastProcessedZxid;
        sessions = new HashMap<>(tree.sessions);
        try {
            TreeInternals.acls(tree).serialize(BinaryOutputArchive.getArchive(acls));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static TreeImage take(Tree tree) {
        TreeImage image = new TreeImage(tree);
        tree.images.add(image);
        return image;
    }

    public long zxid() {
        return zxid;
    }

    /**
     * Writes the body of a snapshot, as files and peers have it.
     *
     * @throws CancellationException if the image is closed meanwhile
     */
    public void writeTo(OutputStream out) throws IOException {
        ByteBuf buffer = Unpooled.buffer().writeInt(sessions.size());
        sessions.forEach((id, timeout) -> buffer.writeLong(id).writeInt(timeout));
        buffer.writeBytes(acls.toByteArray());
        Deque<Position> ancestors = new ArrayDeque<>();
        write("", buffer, ancestors);
        while (!ancestors.isEmpty()) {
            Position parent = ancestors.element();
            if (parent.children().hasNext()) {
                write(parent.path() + "/" + parent.children().next(), buffer, ancestors);
            } else {
                ancestors.pop();
            }
            buffer.readBytes(out, buffer.readableBytes()).clear();
        }
        Jute.writeString("/", buffer);
        buffer.readBytes(out, buffer.readableBytes());
    }

    @Override
    public void close() {
        closed = true;
        tree.images.remove(this);
    }

    /** Later nodes are passed over, or an image behind a stalled disk or peer would grow without bound. */
    void preserve(String path) {
        DataNode node = tree.getNode(path);
        if (node != null && node.stat.getCzxid() <= zxid) {
            beforeChange.computeIfAbsent(path, this::copy);
        }
    }

    private void write(String path, ByteBuf buffer, Deque<Position> ancestors) {
        // In this order: if no copy exists afterwards, no change had begun when the live node was read.
        Node live = copy(path);
        Node node = beforeChange.getOrDefault(path, live);
        if (closed) {
            throw new CancellationException();
        }
        // Only a node that one of stock's fuzzy snapshots held ahead of its time can be gone. Replay allows for that.
        if (node != null) {
            Jute.writeString(path, buffer);
            Jute.write(node.content(), buffer);
            ancestors.push(new Position(path, node.children().iterator()));
        }
    }

    private @Nullable Node copy(String path) {
        DataNode node = tree.getNode(path);
        if (node == null) {
            return null;
        }
        synchronized (node) {
            return new Node(TreeInternals.copy(node), new ArrayList<>(node.getChildren()));
        }
    }
}
