package orca.reproduce.report;

import java.util.List;
import java.util.function.Function;
import orca.reproduce.model.Runs;

/** What the page's script needs to draw one chart. A point is a mean over runs, with their range. */
public record Chart(String title, Axis x, Axis y, List<Series> series) {
    /** The scale has the charting library's name for it. */
    public record Axis(String title, String scale) {
        public static Axis linear(String title) {
            return new Axis(title, "linear");
        }

        public static Axis logarithmic(String title) {
            return new Axis(title, "logarithmic");
        }

        public static Axis names(String title) {
            return new Axis(title, "category");
        }
    }

    public enum Style {
        LINE,
        BAR,
        /** Hollow, in the colour of the measured series of the same label. */
        PUBLISHED_BAR,
        /** A bar with its value written on it, so that a zero shows. */
        COUNT,
        /** Bars in a panel above the others, against a linear axis that the label names. */
        SECOND_AXIS
    }

    /** The x is a number, or a name. */
    public record Point(Object x, double y, double low, double high) {}

    public record Series(String label, Style style, List<Point> points) {
        /** Has a point for each item that was measured. */
        public static <T> Series of(Object label, Style style, List<T> items, Function<T, Object> x,
                Function<T, Runs> y) {
            return new Series(label.toString(), style, items.stream().filter(item -> !y.apply(item).isEmpty())
                    .map(item -> {
                        Runs runs = y.apply(item);
                        return new Point(x.apply(item), runs.mean(), runs.low(), runs.high());
                    }).toList());
        }
    }
}
