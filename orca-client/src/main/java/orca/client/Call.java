package orca.client;

import java.util.concurrent.CompletableFuture;
import org.apache.zookeeper.KeeperException.Code;

/**
 * One read or write, from the caller's request to its result.
 *
 * @param <T> the result
 */
abstract sealed class Call<T> permits ReadCall, WriteCall {
    final CompletableFuture<T> result = new CompletableFuture<>();
    final Dispatcher dispatcher;
    final long startedAtNanos = System.nanoTime();

    Call(Dispatcher dispatcher) {
        this.dispatcher = dispatcher;
    }

    abstract void start();

    /** Is called now and then until there is a result. */
    abstract void tick(long nowNanos);

    /** What to tell a caller who will get no answer, such as "the read of /a". */
    abstract String describe();

    final void fail(Code code, String message) {
        result.completeExceptionally(new OrcaException(code, message));
    }
}
