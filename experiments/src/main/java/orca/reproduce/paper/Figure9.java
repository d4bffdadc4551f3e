package orca.reproduce.paper;

import static orca.reproduce.model.Subject.ORCA;
import static orca.reproduce.model.Subject.STRONG;
import static orca.reproduce.model.Subject.WEAK;

import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import orca.reproduce.model.Cell;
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

/** Read throughput, as clients are added. */
final class Figure9 implements Experiment {
    private static final List<Subject> SYSTEMS = List.of(STRONG, WEAK, ORCA);

    @Override
    public String name() {
        return "figure9";
    }

    @Override
    public List<Cell> cells(Scale scale) {
        return Parts.cells(SYSTEMS, scale.sweep(), Figure9::cell);
    }

    @Override
    public Section section(Scale scale, Results results) {
        Function<Subject, Runs> peak =
                system -> Parts.peak(results, Parts.cells(List.of(system), scale.sweep(), Figure9::cell));
        var chart = new Chart("Read-only", Axis.linear("clients"), Axis.linear("Kops/s"), SYSTEMS.stream()
                .map(system -> Series.of(system, Style.LINE, scale.sweep(), clients -> clients,
                        clients -> Parts.kops(results, cell(system, clients)))).toList());
        var table = new Grid("Peaks", "System | Peak Kops/s");
        SYSTEMS.forEach(system -> table.add(system, peak.apply(system).text(Parts.KOPS)));
        int most = Collections.max(scale.sweep());
        return new Section("Figure 9: read-only load",
                "Workload C. The clients of strong are at the leader, and the others are spread over all servers.",
                List.of(chart), List.of(table), List.of(
                        Claim.anyGain("Strong saturates at the leader, below ORCA's peak",
                                peak.apply(ORCA).over(peak.apply(STRONG)),
                                Causes.of(results, cell(ORCA, most), cell(STRONG, most))),
                        Claim.match("ORCA scales like weak", "a match", 1, peak.apply(ORCA).over(peak.apply(WEAK)),
                                Causes.of(results, cell(ORCA, most), cell(WEAK, most)))));
    }

    private static Cell cell(Subject system, int clients) {
        return Cell.spread(system, "C", clients);
    }
}
