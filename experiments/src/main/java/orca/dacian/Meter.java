package orca.dacian;

import java.util.LongSummaryStatistics;
import java.util.concurrent.TimeUnit;
import orca.load.LoadException;
import org.HdrHistogram.Histogram;

/** Gathers the operations of one load, over any number of spells. */
final class Meter {
    private final Histogram latencyMicros = new Histogram(3);
    private final LongSummaryStatistics awayNanos = new LongSummaryStatistics();
    private long elapsedNanos;
    private long gets;
    private long redirected;
    private long atLeader;

    synchronized void operation(long latencyNanos, boolean away) {
        if (away) {
            awayNanos.accept(latencyNanos);
        }
        latencyMicros.recordValue(TimeUnit.NANOSECONDS.toMicros(latencyNanos));
    }

    synchronized void get(boolean wasRedirected, boolean answeredByLeader) {
        gets++;
        redirected += wasRedirected ? 1 : 0;
        atLeader += answeredByLeader ? 1 : 0;
    }

    synchronized void elapsed(long nanos) {
        elapsedNanos += nanos;
    }

    synchronized Figures figures() {
        if (gets == 0) {
            throw new LoadException("No get was answered in the time; give a longer duration");
        }
        return new Figures(latencyMicros.getTotalCount() * 1e9 / elapsedNanos, latencyMicros.getMean() / 1e3,
                latencyMicros.getValueAtPercentile(50) / 1e3, latencyMicros.getValueAtPercentile(99) / 1e3, gets,
                redirected, (double) atLeader / gets, awayNanos.getCount() * 1e9 / elapsedNanos,
                awayNanos.getAverage() / 1e6);
    }
}
