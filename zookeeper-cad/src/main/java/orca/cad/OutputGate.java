package orca.cad;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The one FIFO that everything sent to a client connection passes. Each item leaves once what it reveals has
 * reached its level.
 *
 * @param <T> the host's message
 */
public final class OutputGate<T> {

    /**
     * One message on its way out.
     *
     * @param reveals the highest index that a client can learn of from it
     * @param appliedIndex what the server had applied when it made the message
     * @param acknowledges whether it tells the client that its write at {@code reveals} is done
     */
    public record Item<T>(T message, int bytes, Level level, long reveals, long appliedIndex, boolean acknowledges) {}

    private final Replica replica;
    private final Queue<Item<T>> items = new ArrayDeque<>();
    private long heldBytes;
    /** The highest of the index presented on connecting and the last write acknowledged. */
    private long floorIndex;
    private long headerIndex;

    public OutputGate(Replica replica, long presentedIndex) {
        this.replica = replica;
        floorIndex = presentedIndex;
    }

    /** Queues an item, and says whether it has to wait on its own account. If so, its flush is asked for. */
    public boolean add(Item<T> item) {
        items.add(item);
        heldBytes += item.bytes();
        boolean waits = !replica.hasReached(item.level(), item.reveals());
        if (waits) {
            replica.demand(item.level(), item.reveals());
        }
        return waits;
    }

    /** The next message, if it may leave now. */
    public @Nullable T release() {
        Item<T> item = items.peek();
        if (item == null || !replica.hasReached(item.level(), item.reveals())) {
            return null;
        }
        items.remove();
        heldBytes -= item.bytes();
        if (item.acknowledges()) {
            floorIndex = Math.max(floorIndex, item.reveals());
        }
        // Not plain D: that may be past a watch event which is still queued, and a reconnect would then miss it.
        headerIndex = Math.max(floorIndex, Math.min(item.appliedIndex(), replica.visibleIndex()));
        return item.message();
    }

    /** The index that the message last released carries in its header. */
    public long headerIndex() {
        return headerIndex;
    }

    public boolean isEmpty() {
        return items.isEmpty();
    }

    public long heldBytes() {
        return heldBytes;
    }
}
