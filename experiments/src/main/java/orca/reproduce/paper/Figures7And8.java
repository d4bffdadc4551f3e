package orca.reproduce.paper;

import static orca.reproduce.model.Subject.CAD;
import static orca.reproduce.model.Subject.WEAK;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import orca.reproduce.model.Cell;
import orca.reproduce.model.Metrics;
import orca.reproduce.model.Results;
import orca.reproduce.model.Scale;
import orca.reproduce.report.Chart;
import orca.reproduce.report.Claim;
import orca.reproduce.report.Experiment;
import orca.reproduce.report.Grid;
import orca.reproduce.report.Section;

/** The latencies of Table 2's writes, and of its reads. */
final class Figures7And8 implements Experiment {
    /** What "a small tail" is taken to mean, in percent. */
    private static final double TAIL = 10;

    @Override
    public String name() {
        return "figures7-8";
    }

    @Override
    public List<Cell> cells(Scale scale) {
        return new Table2().cells(scale);
    }

    @Override
    public Section section(Scale scale, Results results) {
        var charts = new ArrayList<Chart>();
        var claims = new ArrayList<Claim>();
        var table = new Grid("Milliseconds", "Workload | System | Write p50 | Write p99 | Read p50 | Read p99");
        for (String workload : Parts.MIXED) {
            List<Cell> cells = Parts.cells(Table2.SYSTEMS, List.of(workload), Table2::cell);
            charts.add(Parts.distribution("Figure 7, " + workload + ": writes", results, cells, Metrics.WRITE));
            charts.add(Parts.distribution("Figure 8, " + workload + ": reads", results, cells, Metrics.READ));
            for (Cell cell : cells) {
                BiFunction<String, Double, String> millis =
                        (calls, percentile) -> results.of(cell, Metrics.latency(calls, percentile)).text(Parts.MILLIS);
                table.add(workload, cell.system(), millis.apply(Metrics.WRITE, 50.0), millis.apply(Metrics.WRITE, 99.0),
                        millis.apply(Metrics.READ, 50.0), millis.apply(Metrics.READ, 99.0));
            }
            Cell cad = Table2.cell(CAD, workload);
            Cell weak = Table2.cell(WEAK, workload);
            claims.add(Claim.match(workload + ": CAD's median write is as quick as eventual's", "a match", 1,
                    results.ratio(weak, cad, Metrics.median(Metrics.WRITE)), Causes.of(results, cad, weak)));
            claims.add(Claim.rare(workload + ": only a small tail of CAD's reads waits", "no figure", TAIL,
                    Parts.percent(results, cad, Metrics.WAITED), Causes.ofWaiting(results, cad)));
        }
        return new Section("Figures 7 and 8: latency distributions",
                "The measurements of Table 2, with writes and reads timed apart. A read-modify-write of F counts as "
                        + "one of each, and an insert of D as a write.", charts, List.of(table), claims);
    }
}
