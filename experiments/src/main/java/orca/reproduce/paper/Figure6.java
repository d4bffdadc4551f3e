package orca.reproduce.paper;

import static orca.reproduce.model.Subject.CAD;
import static orca.reproduce.model.Subject.STRONG;
import static orca.reproduce.model.Subject.UNBATCHED;
import static orca.reproduce.model.Subject.WEAK;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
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

/** Write latency against throughput, as clients are added. */
final class Figure6 implements Experiment {
    private static final List<Subject> SYSTEMS = List.of(UNBATCHED, STRONG, WEAK, CAD);

    @Override
    public String name() {
        return "figure6";
    }

    @Override
    public List<Cell> cells(Scale scale) {
        return Parts.cells(SYSTEMS, scale.sweep(), Figure6::cell);
    }

    @Override
    public Section section(Scale scale, Results results) {
        var chart = new Chart("Write-only, up to " + Collections.max(scale.sweep()) + " clients",
                Axis.linear("Kops/s"), Axis.logarithmic("mean latency, ms"), SYSTEMS.stream().map(system ->
                        Series.of(system, Style.LINE, sweep(system, scale), cell -> Parts.kops(results, cell).mean(),
                                cell -> results.of(cell, Metrics.MEAN))).toList());
        var table = new Grid("Peaks", "System | Peak Kops/s | Published | Mean ms, one client | "
                + "Leader's flushes per write, most clients");
        int most = Collections.max(scale.sweep());
        for (Subject system : SYSTEMS) {
            table.add(system, Parts.peak(results, sweep(system, scale)).text(Parts.KOPS),
                    system == STRONG ? "about 25" : "-", results.of(cell(system, 1), Metrics.MEAN).text(Parts.MILLIS),
                    results.of(cell(system, most), Metrics.FLUSHES).text("%.3f"));
        }
        return new Section("Figure 6: write-only load",
                "Workload W, with every client at the leader. The paper's immediate durability is strong, its eventual "
                        + "is weak, and its CAD is cad. Without batching, the leader admits one write at a time. CAD's "
                        + "latency at immediate's peak is that of the fewest clients with which it is at least as "
                        + "fast; the gain is 0 if it never is.",
                List.of(chart), List.of(table), List.of(
                        Claim.gain("At immediate's peak throughput, CAD's latency is lower", "7x", 7,
                                gainAtPeak(scale, results), Causes.of(results, cell(CAD, most), cell(STRONG, most))),
                        Claim.match("CAD's peak throughput matches eventual's", "a match", 1,
                                Parts.peak(results, sweep(CAD, scale)).over(Parts.peak(results, sweep(WEAK, scale))),
                                Causes.of(results, cell(CAD, most), cell(WEAK, most)))));
    }

    private static Runs gainAtPeak(Scale scale, Results results) {
        Runs peak = Parts.peak(results, sweep(STRONG, scale));
        var gains = new TreeMap<Integer, Double>();
        for (int run : Parts.peak(results, sweep(CAD, scale)).with(peak, Math::max).values().keySet()) {
            Function<Subject, Optional<Double>> latency = system -> sweep(system, scale).stream()
                    .filter(cell -> Parts.kops(results, cell).at(run) >= peak.at(run)).findFirst()
                    .map(cell -> results.of(cell, Metrics.MEAN).at(run));
            gains.put(run, latency.apply(CAD).map(ours -> latency.apply(STRONG).orElseThrow() / ours).orElse(0.0));
        }
        return new Runs(gains);
    }

    private static List<Cell> sweep(Subject system, Scale scale) {
        return Parts.cells(List.of(system), scale.sweep(), Figure6::cell);
    }

    private static Cell cell(Subject system, int clients) {
        return Cell.atLeader(system, "W", clients);
    }
}
