package orca.server.wire;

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

/** The event loop that owns a server's state, and its clock. */
public final class Loop implements Executor {
    private final EventLoopGroup group =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("orca-loop"), NioIoHandler.newFactory());
    private final EventLoop loop = group.next();
    private final long originNanos = System.nanoTime();

    /** Monotonic, and counted from this loop's start so that times compare without overflow. */
    public long nowNanos() {
        return System.nanoTime() - originNanos;
    }

    @Override
    public void execute(Runnable task) {
        loop.execute(task);
    }

    /** Runs a task on the loop, and waits for it. */
    public void run(Runnable task) {
        call(Executors.callable(task, true));
    }

    /** Runs a task on the loop, and waits for its result. */
    public <T> T call(Callable<T> task) {
        return loop.submit(task).syncUninterruptibly().getNow();
    }

    public boolean isCurrent() {
        return loop.inEventLoop();
    }

    public Future<?> schedule(Runnable task, long delayNanos) {
        return loop.schedule(task, delayNanos, TimeUnit.NANOSECONDS);
    }

    public EventLoop netty() {
        return loop;
    }

    public void close() {
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
