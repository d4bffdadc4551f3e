package orca.wide;

import static orca.text.Text.format;

import java.util.List;
import java.util.Optional;
import orca.compare.Figures;
import orca.load.LoadException;

/** One figure from one measurement of a case. */
record Reading(Unit unit, double value) {
    enum Unit {
        OPERATIONS("ops/s", true),
        EVENTS("events/s", true),
        SERVER_CPU("server CPU us/op", false),
        P99("p99 ms", false),
        SLOWEST("slowest ms", false),
        HEAP("heap B/znode", false),
        SECONDS("seconds", false),
        IDLE_CPU("% of a core", false);

        private final String title;
        private final boolean higherIsBetter;

        Unit(String title, boolean higherIsBetter) {
            this.title = title;
            this.higherIsBetter = higherIsBetter;
        }

        String title() {
            return title;
        }

        /** Above 1 if {@code value} is the better one. Empty if either is zero. */
        Optional<Double> ratio(double value, double base) {
            return value == 0 || base == 0 ? Optional.empty()
                    : Optional.of(higherIsBetter ? value / base : base / value);
        }
    }

    /** Fails if any operation did. */
    static List<Reading> of(Figures figures) {
        if (!figures.errors().isEmpty()) {
            throw new LoadException("Operations failed: " + figures.errors());
        }
        return List.of(new Reading(Unit.OPERATIONS, figures.opsPerSecond()),
                new Reading(Unit.P99, figures.p99Micros() / 1e3),
                new Reading(Unit.SERVER_CPU, figures.serverCpuMicrosPerOp()));
    }

    /** Three digits or more. */
    static String rounded(double value) {
        return format(value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : "%.2f", value);
    }

    @Override
    public String toString() {
        return rounded(value) + " " + unit.title();
    }
}
