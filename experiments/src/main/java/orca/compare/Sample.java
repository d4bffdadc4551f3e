package orca.compare;

import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** One figure, as measured in one or more rounds. */
public record Sample(List<Double> values) {
    public double median() {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** The highest less the lowest, as a share of the median. Empty if that says nothing. */
    public Optional<Double> spread() {
        return values.size() < 2 || median() == 0 ? Optional.empty()
                : Optional.of((Collections.max(values) - Collections.min(values)) / median());
    }
}
