package orca.reproduce.measure;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import orca.reproduce.model.Metrics;

/**
 * Sorts an application's reads by what they missed. Each author's writes carry rising times. A read is held only to
 * what had finished before it began, so calls that overlap are never counted against it.
 */
final class Freshness {
    private final Map<String, Long> acknowledged = new HashMap<>();
    private final Map<String, Long> shown = new HashMap<>();
    private final Map<String, Double> counts =
            new HashMap<>(Map.of(Metrics.WENT_BACK, 0.0, Metrics.OLD, 0.0, Metrics.LATEST, 0.0));

    /** The times of each author's latest write that had been acknowledged, and shown, when a read began. */
    record Before(List<Long> acknowledged, List<Long> shown) {}

    synchronized void acknowledged(String author, long time) {
        acknowledged.merge(author, time, Math::max);
    }

    synchronized Before begin(List<String> authors) {
        return new Before(authors.stream().map(acknowledged::get).filter(Objects::nonNull).toList(),
                authors.stream().map(shown::get).filter(Objects::nonNull).toList());
    }

    /**
     * Counts a read.
     *
     * @param showed the time of the latest write that it showed of each author
     * @param misses whether it should have shown the write of a given time, and did not
     */
    synchronized void end(Before before, Map<String, Long> showed, Predicate<Long> misses) {
        counts.merge(before.shown.stream().anyMatch(misses) ? Metrics.WENT_BACK
                : before.acknowledged.stream().anyMatch(misses) ? Metrics.OLD : Metrics.LATEST, 1.0, Double::sum);
        showed.forEach((author, time) -> shown.merge(author, time, Math::max));
    }

    synchronized Map<String, Double> counts() {
        return Map.copyOf(counts);
    }
}
