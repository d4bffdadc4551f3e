package orca.server.wire;

import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * A server's event loops, its clock, and the lock on its state, which is this object's monitor. The main loop runs
 * turns, timers and the links between servers. Clients are spread over the other loops, if there are any.
 *
 * <p>Sockets are read and written, and replies are serialized and encrypted, without the lock.
 */
public final class Loop implements Executor {
    private static final int MIN_READ_BYTES = 1 << 13;
    private static final int MAX_READ_BYTES = 1 << 19;

    private final EventLoopGroup mainGroup = group(1, "orca-loop");
    private final EventLoop main = mainGroup.next();
    private final EventLoopGroup clients;
    private final ChannelHandler locking = new Locking(this);
    private final long originNanos = System.nanoTime();

    /** The count includes the main loop. */
    public Loop(int count) {
        clients = count > 1 ? group(count - 1, "orca-clients") : mainGroup;
    }

    /** Monotonic, and counted from this loop's start so that times compare without overflow. */
    public long nowNanos() {
        return System.nanoTime() - originNanos;
    }

    /** Runs a task on the main loop, with the lock. */
    @Override
    public void execute(Runnable task) {
        main.execute(locked(task));
    }

    /** As {@link #execute}, and waits for it. */
    public void run(Runnable task) {
        call(Executors.callable(task, true));
    }

    /** As {@link #execute}, and waits for its result. */
    public <T> T call(Callable<T> task) {
        return main.submit(() -> {
            synchronized (this) {
                return task.call();
            }
        }).syncUninterruptibly().getNow();
    }

    /** As {@link #execute}, after a delay. */
    public Future<?> schedule(Runnable task, long delayNanos) {
        return main.schedule(locked(task), delayNanos, TimeUnit.NANOSECONDS);
    }

    /** Whether the caller holds the lock. */
    public boolean isHeld() {
        return Thread.holdsLock(this);
    }

    /** The main loop itself. What is given to it runs without the lock. */
    public EventLoop main() {
        return main;
    }

    public EventLoopGroup clients() {
        return clients;
    }

    /** Adds a socket's last handler, which gets each event with the lock held. */
    public void attach(Channel channel, ChannelHandler handler) {
        // Netty's default allocator keeps asking the JVM for direct memory under this pattern of sizes.
        channel.config().setAllocator(PooledByteBufAllocator.DEFAULT).setRecvByteBufAllocator(
                new AdaptiveRecvByteBufAllocator(MIN_READ_BYTES, MIN_READ_BYTES, MAX_READ_BYTES));
        channel.pipeline().addLast(locking, handler);
    }

    public void close() {
        clients.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
        mainGroup.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private Runnable locked(Runnable task) {
        return () -> {
            synchronized (this) {
                task.run();
            }
        };
    }

    private static EventLoopGroup group(int threads, String name) {
        return new MultiThreadIoEventLoopGroup(threads, new DefaultThreadFactory(name), NioIoHandler.newFactory());
    }
}
