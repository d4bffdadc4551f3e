package orca.reproduce.paper;

import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import orca.reproduce.model.Cell;
import orca.reproduce.model.Metrics;
import orca.reproduce.model.Results;
import orca.reproduce.model.Runs;
import orca.text.Text;

/** Says what the figures show about why one system did not beat, or keep up with, another. */
final class Causes {
    private static final double SATURATED = 0.8;

    private Causes() {}

    static Supplier<String> of(Results results, Cell ours, Cell other) {
        return of(results, ours, other, "");
    }

    /** For one group of clients, named by its prefix in {@link Metrics}. */
    static Supplier<String> of(Results results, Cell ours, Cell other, String group) {
        return () -> Stream.of(cores(results, ours), medians(results, ours, other, group, Metrics.WRITE),
                medians(results, ours, other, group, Metrics.READ), waits(results, ours))
                .flatMap(Optional::stream).collect(Collectors.joining(" "));
    }

    /** A read waits if its record was written since the last flush, which is likelier the more is written. */
    static Supplier<String> ofWaiting(Results results, Cell cell) {
        return () -> Text.format("A read waits if its record was written since the last flush. That depends on the "
                + "number of records, which the paper does not state, and on the rate: %s ops/s here.",
                results.of(cell, Metrics.THROUGHPUT).text("%,.0f"));
    }

    private static Optional<String> cores(Results results, Cell cell) {
        return mean(results, cell, Metrics.BUSY).map(busy -> Text.format(busy >= SATURATED
                ? "CPU was the limit: %s and its clients kept the shared cores %.0f%% busy, where each of the "
                        + "paper's servers had 20 of its own."
                : "%s and its clients used %.0f%% of the cores, and otherwise waited for disks, links or other "
                        + "programs.",
                cell.system(), 100 * busy));
    }

    private static Optional<String> medians(Results results, Cell ours, Cell other, String group, String calls) {
        String metric = Metrics.median(group + calls);
        return mean(results, ours, metric).flatMap(our -> mean(results, other, metric).map(their -> Text.format(
                "The median %s took %.2f ms in %s and %.2f ms in %s.", calls, our, ours.system(), their,
                other.system())));
    }

    private static Optional<String> waits(Results results, Cell cell) {
        return mean(results, cell, Metrics.WAITED).filter(share -> share >= 0.001)
                .map(share -> Text.format("%.1f%% of the reads in %s waited.", 100 * share, cell.system()));
    }

    private static Optional<Double> mean(Results results, Cell cell, String metric) {
        return Optional.of(results.of(cell, metric)).filter(runs -> !runs.isEmpty()).map(Runs::mean);
    }
}
