package orca.reproduce.paper;

import static orca.reproduce.model.Subject.STRONG;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import orca.reproduce.model.Cell;
import orca.reproduce.model.Metrics;
import orca.reproduce.model.Results;
import orca.reproduce.model.Runs;
import orca.reproduce.model.Scale;
import orca.reproduce.model.Subject;
import orca.reproduce.report.Chart;
import orca.reproduce.report.Chart.Axis;
import orca.reproduce.report.Chart.Series;
import orca.reproduce.report.Chart.Style;
import orca.reproduce.report.Claim;
import orca.reproduce.report.Experiment;
import orca.reproduce.report.Grid;
import orca.reproduce.report.Section;

/** YCSB with reads at many servers. The paper calls part b similar to part a, so both are held to a's figures. */
record Figure10(String part, String replication, Subject weak, Subject orca) implements Experiment {
    static final Figure10 A = new Figure10("a", "asynchronous", Subject.WEAK, Subject.ORCA_4);
    static final Figure10 B = new Figure10("b", "synchronous", Subject.WEAK_SYNC, Subject.ORCA_4_SYNC);

    private static final List<String> WRITE_HEAVY = List.of("A", "F");

    @Override
    public String name() {
        return "figure10" + part;
    }

    @Override
    public List<Cell> cells(Scale scale) {
        return Parts.cells(List.of(STRONG, weak, orca), Parts.MIXED, Figure10::cell);
    }

    @Override
    public Section section(Scale scale, Results results) {
        var table = new Grid("Kops/s", "Workload | strong | " + weak + " | " + orca + " | Reads that wait in " + orca);
        var claims = new ArrayList<Claim>();
        for (String workload : Parts.MIXED) {
            Cell strong = cell(STRONG, workload);
            Cell ours = cell(orca, workload);
            Cell unsafe = cell(weak, workload);
            table.add(workload, Parts.kops(results, strong).text(Parts.KOPS),
                    Parts.kops(results, unsafe).text(Parts.KOPS), Parts.kops(results, ours).text(Parts.KOPS),
                    Parts.percent(results, ours, Metrics.WAITED).text("%.2f%%"));
            claims.add(Claim.gain(workload + ": ORCA is faster than strong",
                    WRITE_HEAVY.contains(workload) ? "3.04x to 3.28x" : "1.75x to 1.97x", leastGain(workload),
                    results.ratio(ours, strong, Metrics.THROUGHPUT), Causes.of(results, ours, strong)));
            claims.add(Claim.match(workload + ": ORCA is little below weak", "about 0.89x", 0.89,
                    results.ratio(ours, unsafe, Metrics.THROUGHPUT), Causes.of(results, ours, unsafe)));
        }
        Function<Subject, Series> gains = system -> Series.of(system, Style.BAR, Parts.MIXED, workload -> workload,
                workload -> results.ratio(cell(system, workload), cell(STRONG, workload), Metrics.THROUGHPUT));
        var chart = new Chart("Throughput, against the low end of the published range", Axis.names("workload"),
                Axis.linear("times strong's"), List.of(gains.apply(weak), gains.apply(orca), Series.of(orca,
                        Style.PUBLISHED_BAR, Parts.MIXED, workload -> workload, load -> Runs.of(leastGain(load)))));
        return new Section("Figure 10" + part + ": YCSB with " + replication + " replication",
                "Ten clients: at the leader for strong, on all servers for weak, and on the active set of four for "
                        + "ORCA.", List.of(chart), List.of(table), claims);
    }

    private static double leastGain(String workload) {
        return WRITE_HEAVY.contains(workload) ? 3.04 : 1.75;
    }

    private static Cell cell(Subject system, String workload) {
        return Cell.spread(system, workload, Cell.CLIENTS);
    }
}
