package orca.reproduce.paper;

import static orca.reproduce.model.Subject.CAD;
import static orca.reproduce.model.Subject.STRONG;
import static orca.reproduce.model.Subject.WEAK;

import java.util.ArrayList;
import java.util.List;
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
import orca.text.Text;

/** Throughput of the three kinds of durability, with reads at the leader only. */
final class Table2 implements Experiment {
    static final List<Subject> SYSTEMS = List.of(STRONG, WEAK, CAD);

    /** Kops/s, and the percentage of CAD's reads that wait. */
    private record Published(String workload, double immediate, double eventual, double cad, double waiting) {
        double kops(Subject system) {
            return system == STRONG ? immediate : system == WEAK ? eventual : cad;
        }
    }

    private static final List<Published> PUBLISHED = List.of(
            new Published("A", 10.2, 35.3, 33.7, 5.1),
            new Published("B", 23.1, 39.4, 38.7, 0.83),
            new Published("D", 23.3, 40.1, 36.9, 4.32),
            new Published("F", 11.8, 35.7, 34.6, 4.07));

    static Cell cell(Subject system, String workload) {
        return Cell.atLeader(system, workload, Cell.CLIENTS);
    }

    @Override
    public String name() {
        return "table2";
    }

    @Override
    public List<Cell> cells(Scale scale) {
        return Parts.cells(SYSTEMS, Parts.MIXED, Table2::cell);
    }

    @Override
    public Section section(Scale scale, Results results) {
        var series = new ArrayList<Series>();
        for (Subject system : SYSTEMS) {
            series.add(Series.of(system, Style.BAR, PUBLISHED, Published::workload,
                    row -> Parts.kops(results, cell(system, row.workload))));
            series.add(Series.of(system, Style.PUBLISHED_BAR, PUBLISHED, Published::workload,
                    row -> Runs.of(row.kops(system))));
        }
        var table = new Grid("Kops/s", "Workload | strong | Published | weak | Published | cad | Published | "
                + "Reads that wait in cad | Published");
        var claims = new ArrayList<Claim>();
        for (Published row : PUBLISHED) {
            Cell strong = cell(STRONG, row.workload);
            Cell weak = cell(WEAK, row.workload);
            Cell cad = cell(CAD, row.workload);
            Runs waiting = Parts.percent(results, cad, Metrics.WAITED);
            table.add(row.workload, Parts.kops(results, strong).text(Parts.KOPS), row.immediate,
                    Parts.kops(results, weak).text(Parts.KOPS), row.eventual, Parts.kops(results, cad).text(Parts.KOPS),
                    row.cad, waiting.text("%.2f%%"), row.waiting + "%");
            double gain = row.cad / row.immediate;
            claims.add(Claim.gain(row.workload + ": CAD is faster than immediate", Text.format("%.2fx", gain), gain,
                    results.ratio(cad, strong, Metrics.THROUGHPUT), Causes.of(results, cad, strong)));
            double share = row.cad / row.eventual;
            claims.add(Claim.match(row.workload + ": CAD keeps up with eventual", Text.format("%.2fx", share), share,
                    results.ratio(cad, weak, Metrics.THROUGHPUT), Causes.of(results, cad, weak)));
            claims.add(Claim.rare(row.workload + ": few of CAD's reads wait", row.waiting + "%", row.waiting, waiting,
                    Causes.ofWaiting(results, cad)));
        }
        return new Section("Table 2: read-write workloads",
                "Ten clients, all at the leader. Immediate durability is strong, and eventual is weak.",
                List.of(new Chart("Throughput", Axis.names("workload"), Axis.linear("Kops/s"), series)),
                List.of(table), claims);
    }
}
