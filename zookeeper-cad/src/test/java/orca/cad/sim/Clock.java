package orca.cad.sim;

/** One process's monotonic clock: an arbitrary origin, and a rate that may change. */
final class Clock {
    private final Scheduler scheduler;
    private long setAtNanos;
    private long readingThenNanos;
    private double rate = 1;

    Clock(Scheduler scheduler, long readingNanos) {
        this.scheduler = scheduler;
        setAtNanos = scheduler.nowNanos();
        readingThenNanos = readingNanos;
    }

    long nowNanos() {
        return readingThenNanos + (long) ((scheduler.nowNanos() - setAtNanos) * rate);
    }

    void setRate(double newRate) {
        readingThenNanos = nowNanos();
        setAtNanos = scheduler.nowNanos();
        rate = newRate;
    }

    /** The true time that passes until this clock has reached the reading. */
    long trueNanosUntil(long readingNanos) {
        return (long) ((readingNanos - nowNanos()) / rate) + 2;
    }
}
