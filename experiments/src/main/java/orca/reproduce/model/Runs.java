package orca.reproduce.model;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import orca.text.Text;

/** One figure in each run that has it, by the run's number. The statistics need at least one. */
public record Runs(SortedMap<Integer, Double> values) {
    /** A figure with no spread, such as a published one. */
    public static Runs of(double value) {
        return new Runs(new TreeMap<>(Map.of(1, value)));
    }

    /** In each run, the highest of these figures. A run that lacks one of them is left out. */
    public static Runs highest(List<Runs> figures) {
        return figures.stream().reduce((one, other) -> one.with(other, Math::max)).orElseThrow();
    }

    public boolean isEmpty() {
        return values.isEmpty();
    }

    public int count() {
        return values.size();
    }

    public double at(int run) {
        return Objects.requireNonNull(values.get(run));
    }

    public double mean() {
        return sum() / count();
    }

    public double sum() {
        return values.values().stream().mapToDouble(Double::doubleValue).sum();
    }

    public double low() {
        return Collections.min(values.values());
    }

    public double high() {
        return Collections.max(values.values());
    }

    public Runs map(DoubleUnaryOperator function) {
        return with(this, (value, same) -> function.applyAsDouble(value));
    }

    public Runs times(double factor) {
        return map(value -> value * factor);
    }

    /** Ratios are taken within each run, whose measurements were close in time. */
    public Runs over(Runs divisor) {
        return with(divisor, (one, other) -> one / other);
    }

    /** Combines the runs that both have, and drops a result that is not a finite number. */
    public Runs with(Runs other, DoubleBinaryOperator function) {
        var combined = new TreeMap<>(values);
        combined.keySet().retainAll(other.values.keySet());
        combined.replaceAll((run, value) -> function.applyAsDouble(value, other.at(run)));
        combined.values().removeIf(value -> !Double.isFinite(value));
        return new Runs(combined);
    }

    /** The mean, then the range if there is one. The template formats one number. */
    public String text(String template) {
        if (isEmpty()) {
            return "-";
        }
        String low = Text.format(template, low());
        String high = Text.format(template, high());
        return Text.format(template, mean()) + (low.equals(high) ? "" : " (" + low + " to " + high + ")");
    }

    public String total() {
        return isEmpty() ? "-" : Text.format("%,.0f", sum());
    }
}
