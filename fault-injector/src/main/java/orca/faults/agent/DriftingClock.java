package orca.faults.agent;

import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/** A monotonic clock whose rate can change at any time, without a jump. */
final class DriftingClock {
    private final LongSupplier realNanos;
    private final IntSupplier driftPercent;
    private long changedAtNanos;
    private long offsetAtChangeNanos;
    private int percent;

    DriftingClock(LongSupplier realNanos, IntSupplier driftPercent) {
        this.realNanos = realNanos;
        this.driftPercent = driftPercent;
    }

    synchronized long nanoTime() {
        long now = realNanos.getAsLong();
        long offsetNanos = offsetAtChangeNanos + (now - changedAtNanos) * percent / 100;
        int wanted = driftPercent.getAsInt();
        if (wanted != percent) {
            percent = wanted;
            changedAtNanos = now;
            offsetAtChangeNanos = offsetNanos;
        }
        return now + offsetNanos;
    }
}
