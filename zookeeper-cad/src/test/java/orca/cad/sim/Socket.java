package orca.cad.sim;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** One end of a FIFO link. Each end learns by itself, and perhaps never, that the link is closed. */
final class Socket {
    private static final Object END = new Object();

    private final World world;
    private final int address;
    private final Executor owner;
    private final Consumer<Object> onMessage;
    private final Runnable onClose;
    private final Queue<Object> arrived = new ArrayDeque<>();
    private Socket peer = this;
    private long lastArrivalNanos;
    private boolean closed;

    Socket(World world, int address, Executor owner, Consumer<Object> onMessage, Runnable onClose) {
        this.world = world;
        this.address = address;
        this.owner = owner;
        this.onMessage = onMessage;
        this.onClose = onClose;
    }

    void connect(Socket other) {
        peer = other;
        other.peer = this;
    }

    boolean isClosed() {
        return closed;
    }

    int peerAddress() {
        return peer.address;
    }

    void send(Object message) {
        if (!closed) {
            world.monitors.sent(address, peer.address, message);
            peer.carry(message);
        }
    }

    void close() {
        if (!closed) {
            closed = true;
            peer.carry(END);
        }
    }

    /** Closes this end without a word to the other. */
    void vanish() {
        closed = true;
    }

    /** Breaks the link at this end only, and loses what is on its way here. */
    void reset() {
        owner.execute(() -> deliver(END));
    }

    private void carry(Object message) {
        long nowNanos = world.scheduler.nowNanos();
        long latencyNanos = world.about(world.network.latencyNanos(peer.address, address));
        lastArrivalNanos = Math.max(lastArrivalNanos, nowNanos + latencyNanos);
        world.scheduler.after(lastArrivalNanos - nowNanos, () -> {
            arrived.add(message);
            if (arrived.size() == 1) {
                handOver();
            }
        });
    }

    private void handOver() {
        if (world.network.isCut(peer.address, address)) {
            world.network.onHeal(this::handOver);
            return;
        }
        while (!arrived.isEmpty()) {
            Object message = arrived.remove();
            owner.execute(() -> deliver(message));
        }
    }

    private void deliver(Object message) {
        if (closed) {
            return;
        }
        if (message == END) {
            closed = true;
            onClose.run();
        } else {
            onMessage.accept(message);
        }
    }
}
