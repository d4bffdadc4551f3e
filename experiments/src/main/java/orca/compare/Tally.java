package orca.compare;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;
import site.ycsb.Status;

/** How operations ended. A failed one counts as an error, and towards neither throughput nor latency. */
final class Tally {
    private final Histogram latencyMicros = new Histogram(3);
    private final Map<String, Long> errors = new TreeMap<>();
    private long staleMisses;

    /** @param mayMiss whether the record is so new that a lagging server may lack it; otherwise a miss is an error */
    synchronized void record(Status status, long latencyNanos, boolean mayMiss) {
        if (!status.isOk()) {
            if (!mayMiss || !status.equals(Status.NOT_FOUND)) {
                errors.merge(status.getName(), 1L, Long::sum);
                return;
            }
            staleMisses++;
        }
        latencyMicros.recordValue(TimeUnit.NANOSECONDS.toMicros(latencyNanos));
    }

    /** Adds a tally in which nothing is being recorded any more. */
    synchronized void add(Tally finished) {
        latencyMicros.add(finished.latencyMicros);
        staleMisses += finished.staleMisses;
        finished.errors.forEach((name, count) -> errors.merge(name, count, Long::sum));
    }

    synchronized long answered() {
        return latencyMicros.getTotalCount();
    }

    synchronized long percentileMicros(double percentile) {
        return latencyMicros.getValueAtPercentile(percentile);
    }

    synchronized long staleMisses() {
        return staleMisses;
    }

    /** Counts by the name of the error. */
    synchronized Map<String, Long> errors() {
        return new TreeMap<>(errors);
    }
}
