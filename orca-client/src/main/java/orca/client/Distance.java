package orca.client;

import java.util.concurrent.TimeUnit;

/** A server's shortest recent round trip. Longer ones measure its queues and disks, not where it is. */
final class Distance {
    private static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(5);

    private long windowStartNanos;
    private long currentNanos = Long.MAX_VALUE;
    private volatile long nanos = Long.MAX_VALUE;

    synchronized void measured(long sentAtNanos, long nowNanos) {
        if (currentNanos == Long.MAX_VALUE || nowNanos - windowStartNanos > WINDOW_NANOS) {
            nanos = currentNanos;
            currentNanos = Long.MAX_VALUE;
            windowStartNanos = nowNanos;
        }
        currentNanos = Math.min(currentNanos, nowNanos - sentAtNanos);
        nanos = Math.min(nanos, currentNanos);
    }

    long nanos() {
        return nanos;
    }
}
