package orca.compare;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import orca.load.LoadException;
import orca.load.Tally;
import org.jspecify.annotations.Nullable;

/**
 * What was measured of one contender under one load. The components' names are the keys of the JSON report.
 *
 * @param readsWaitedShare null where no reads were counted
 * @param staleMisses reads of a newly inserted record that the server did not have yet
 */
public record Figures(double opsPerSecond, double p50Micros, double p99Micros, double serverCpuMicrosPerOp,
        double clientCpuMicrosPerOp, @Nullable Double readsWaitedShare, long staleMisses, Map<String, Long> errors) {

    static Figures of(Tally tally, Duration elapsed, Meters used) {
        long answered = tally.answered();
        if (answered == 0) {
            throw new LoadException("Every operation failed: " + tally.errors());
        }
        return new Figures(answered * 1e9 / elapsed.toNanos(),
                (double) tally.percentileMicros(50), (double) tally.percentileMicros(99),
                used.serverCpu().toNanos() / 1e3 / answered, used.clientCpu().toNanos() / 1e3 / answered,
                used.readsServed() == 0 ? null : (double) used.readsWaited() / used.readsServed(),
                tally.staleMisses(), tally.errors());
    }

    /** Medians, but totals of what went wrong: a median would hide a bad round. */
    static Figures summarize(List<Figures> rounds) {
        var errors = new TreeMap<String, Long>();
        rounds.forEach(round -> round.errors.forEach((name, count) -> errors.merge(name, count, Long::sum)));
        boolean hasReads = rounds.stream().anyMatch(round -> round.readsWaitedShare != null);
        return new Figures(median(rounds, Figures::opsPerSecond),
                median(rounds, Figures::p50Micros), median(rounds, Figures::p99Micros),
                median(rounds, Figures::serverCpuMicrosPerOp), median(rounds, Figures::clientCpuMicrosPerOp),
                hasReads ? Double.valueOf(median(rounds, Figures::readsWaitedShare)) : null,
                rounds.stream().mapToLong(Figures::staleMisses).sum(), errors);
    }

    long errorCount() {
        return errors.values().stream().mapToLong(Long::longValue).sum();
    }

    private static double median(List<Figures> rounds, Function<Figures, @Nullable Double> figure) {
        return new Sample(rounds.stream().map(figure).filter(Objects::nonNull).toList()).median();
    }
}
