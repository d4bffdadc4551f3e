package orca.load;

import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.HdrHistogram.Histogram;

/** How operations ended. A failed one counts as an error, and towards neither throughput nor latency. */
public final class Tally {
    private final Histogram latencyMicros = new Histogram(3);
    private final Map<String, Long> errors = new TreeMap<>();
    private long staleMisses;

    public synchronized void record(Outcome outcome, long latencyNanos) {
        if (outcome.isError()) {
            errors.merge(outcome.name(), 1L, Long::sum);
            return;
        }
        if (outcome.equals(Outcome.STALE)) {
            staleMisses++;
        }
        latencyMicros.recordValue(TimeUnit.NANOSECONDS.toMicros(latencyNanos));
    }

    /** The same client, with each call recorded here before it is reported. */
    public ClosedLoop.Client timing(ClosedLoop.Client client) {
        return done -> {
            long startNanos = System.nanoTime();
            client.start(outcome -> {
                record(outcome, System.nanoTime() - startNanos);
                done.accept(outcome);
            });
        };
    }

    public Operation timing(Operation operation) {
        return (session, done) -> timing(timed -> operation.start(session, timed)).start(done);
    }

    /** Adds a tally in which nothing is being recorded any more. */
    public synchronized void add(Tally finished) {
        latencyMicros.add(finished.latencyMicros);
        staleMisses += finished.staleMisses;
        finished.errors.forEach((name, count) -> errors.merge(name, count, Long::sum));
    }

    public synchronized long answered() {
        return latencyMicros.getTotalCount();
    }

    public synchronized long percentileMicros(double percentile) {
        return latencyMicros.getValueAtPercentile(percentile);
    }

    public synchronized double meanMicros() {
        return latencyMicros.getMean();
    }

    public synchronized long staleMisses() {
        return staleMisses;
    }

    /** Counts by the name of the error. */
    public synchronized Map<String, Long> errors() {
        return new TreeMap<>(errors);
    }

    /** Throws a {@link LoadException} whose message begins with the purpose. */
    public synchronized void requireNoErrors(String purpose) {
        if (!errors.isEmpty()) {
            throw new LoadException(purpose + " failed: " + errors);
        }
    }
}
