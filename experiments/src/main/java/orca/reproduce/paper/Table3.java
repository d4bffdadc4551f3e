package orca.reproduce.paper;

import java.util.ArrayList;
import java.util.List;
import orca.reproduce.model.Cell;
import orca.reproduce.model.Metrics;
import orca.reproduce.model.Results;
import orca.reproduce.model.Runs;
import orca.reproduce.model.Scale;
import orca.reproduce.model.Setting;
import orca.reproduce.model.Subject;
import orca.reproduce.report.Chart;
import orca.reproduce.report.Chart.Axis;
import orca.reproduce.report.Chart.Series;
import orca.reproduce.report.Chart.Style;
import orca.reproduce.report.Claim;
import orca.reproduce.report.Experiment;
import orca.reproduce.report.Grid;
import orca.reproduce.report.Section;
import orca.reproduce.report.Verdict;

/** How many random failure sequences have a read that goes back. */
final class Table3 implements Experiment {
    /** The paper has strong and sync-ZK-all under both kinds of replication. Here that setting does not touch them. */
    private record Row(Subject system, String inPaper, int percent) {}

    private static final List<Row> ROWS = List.of(
            new Row(Subject.WEAK, "weak, async", 96),
            new Row(Subject.WEAK_SYNC, "weak, sync", 83),
            new Row(Subject.CLASSIC, "sync-ZK-all", 37),
            new Row(Subject.STRONG, "strong", 0),
            new Row(Subject.ORCA, "ORCA, async", 0),
            new Row(Subject.ORCA_SYNC, "ORCA, sync", 0));

    @Override
    public String name() {
        return "table3";
    }

    @Override
    public List<Cell> cells(Scale scale) {
        return ROWS.stream().map(Table3::cell).toList();
    }

    @Override
    public Section section(Scale scale, Results results) {
        var table = new Grid("Sequences", "In the paper | System | Sequences | Non-monotonic | Share | Published | "
                + "Reads | Crashes | Delays | Of a lease holder");
        var claims = new ArrayList<Claim>();
        for (Row row : ROWS) {
            Cell cell = cell(row);
            Runs bad = results.of(cell, Metrics.NON_MONOTONIC);
            table.add(row.inPaper, row.system, bad.count(), bad.total(), share(bad).text("%.0f%%"), row.percent + "%",
                    results.of(cell, Metrics.READS).total(), results.of(cell, Metrics.CRASHES).total(),
                    results.of(cell, Metrics.DELAYS).total(), results.of(cell, Metrics.DELAYS_WITH_LEASE).total());
            int needed = Scale.FULL.runs(cell);
            claims.add(row.percent == 0
                    ? Claim.never(row.inPaper + ": no sequence is non-monotonic", "0", bad, needed,
                            Verdict.PROMISE_BROKEN)
                    : Claim.sometimes(row.inPaper + ": some sequences are non-monotonic", row.percent + "%", bad,
                            needed, "No server was read while it lacked what another had shown, so these sequences "
                                    + "say little of the other rows either."));
        }
        var chart = new Chart("Sequences with a non-monotonic read", Axis.names(""), Axis.linear("%"), List.of(
                Series.of("sequences", Style.COUNT, ROWS, Row::inPaper,
                        row -> share(results.of(cell(row), Metrics.NON_MONOTONIC))),
                Series.of("sequences", Style.PUBLISHED_BAR, ROWS, Row::inPaper, row -> Runs.of(row.percent))));
        return new Section("Table 3: failure sequences",
                "A run is one sequence: five servers go through six states by SIGKILL and restart, always with a "
                        + "majority alive. In half of the states one server's links are held up. Each state inserts "
                        + "items, and reads them with new sessions at each prompt server, then at the delayed one. "
                        + "Every system gets the same sequences. The shares depend on how often and how long a server "
                        + "is delayed, which was chosen here.", List.of(chart), List.of(table), claims);
    }

    private static Runs share(Runs bad) {
        return bad.isEmpty() ? bad : Runs.of(100 * bad.mean());
    }

    private static Cell cell(Row row) {
        return new Cell(row.system, Setting.SEQUENCE, "inserts", 1);
    }
}
