package orca.reproduce.paper;

import java.math.BigDecimal;
import java.util.List;
import java.util.function.BiFunction;
import orca.reproduce.model.Cell;
import orca.reproduce.model.Metrics;
import orca.reproduce.model.Results;
import orca.reproduce.model.Runs;
import orca.reproduce.model.Subject;
import orca.reproduce.report.Chart;
import orca.reproduce.report.Chart.Axis;
import orca.reproduce.report.Chart.Series;
import orca.reproduce.report.Chart.Style;

/** What several experiments have in common. */
final class Parts {
    /** The workloads of Table 2, in the paper's order. */
    static final List<String> MIXED = List.of("A", "B", "D", "F");
    static final String KOPS = "%,.1f";
    static final String MILLIS = "%,.2f";

    private Parts() {}

    static <T> List<Cell> cells(List<Subject> systems, List<T> variants, BiFunction<Subject, T, Cell> cell) {
        return variants.stream().flatMap(variant -> systems.stream().map(system -> cell.apply(system, variant)))
                .toList();
    }

    static Runs kops(Results results, Cell cell) {
        return results.of(cell, Metrics.THROUGHPUT).times(1e-3);
    }

    static Runs percent(Results results, Cell cell, String share) {
        return results.of(cell, share).times(100);
    }

    /** The highest throughput of a sweep in each run, in Kops/s. */
    static Runs peak(Results results, List<Cell> sweep) {
        return Runs.highest(sweep.stream().map(cell -> kops(results, cell)).toList());
    }

    static Chart distribution(String title, Results results, List<Cell> cells, String calls) {
        return new Chart(title, Axis.names("percentile"), Axis.logarithmic("ms"), cells.stream().map(cell ->
                Series.of(cell.system(), Style.LINE, Metrics.PERCENTILES, Parts::plain,
                        percentile -> results.of(cell, Metrics.latency(calls, percentile)))).toList());
    }

    static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
}
