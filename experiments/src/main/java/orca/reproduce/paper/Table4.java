package orca.reproduce.paper;

import static orca.reproduce.model.Subject.ORCA;
import static orca.reproduce.model.Subject.STRONG;
import static orca.reproduce.model.Subject.WEAK;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import orca.reproduce.measure.Users;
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

/** What the users of two applications see. */
final class Table4 implements Experiment {
    private static final List<String> KINDS = List.of(Metrics.WENT_BACK, Metrics.OLD, Metrics.LATEST);
    private static final List<String> KIND_TITLES = List.of("inconsistent", "old", "latest");

    /** The published percentages are in the order of {@link #KINDS}. */
    private record Row(String application, Subject system, List<Integer> published) {
        Cell cell() {
            return new Cell(system, Setting.APPLICATION, application, Cell.CLIENTS);
        }

        String title() {
            return application + ", " + system;
        }
    }

    private static final List<Row> ROWS = List.of(
            new Row(Users.LOCATION, WEAK, List.of(13, 39, 48)),
            new Row(Users.LOCATION, STRONG, List.of(0, 0, 100)),
            new Row(Users.LOCATION, ORCA, List.of(0, 7, 93)),
            new Row(Users.RETWIS, WEAK, List.of(8, 20, 72)),
            new Row(Users.RETWIS, STRONG, List.of(0, 0, 100)),
            new Row(Users.RETWIS, ORCA, List.of(0, 12, 88)));

    @Override
    public String name() {
        return "table4";
    }

    @Override
    public List<Cell> cells(Scale scale) {
        return ROWS.stream().map(Row::cell).toList();
    }

    @Override
    public Section section(Scale scale, Results results) {
        var table = new Grid("Reads, %", "Application | System | Reads | Inconsistent | Old | Latest | Published");
        var claims = new ArrayList<Claim>();
        for (Row row : ROWS) {
            table.add(row.application, row.system, reads(results, row).total(), percent(results, row, 0).text("%.1f"),
                    percent(results, row, 1).text("%.1f"), percent(results, row, 2).text("%.1f"),
                    row.published.stream().map(String::valueOf).collect(Collectors.joining(" / ")));
            claims.add(claim(results, row));
        }
        var series = new ArrayList<Series>();
        IntStream.range(0, 2).forEach(kind -> {
            series.add(Series.of(KIND_TITLES.get(kind), Style.BAR, ROWS, Row::title,
                    row -> percent(results, row, kind)));
            series.add(Series.of(KIND_TITLES.get(kind), Style.PUBLISHED_BAR, ROWS, Row::title,
                    row -> Runs.of(row.published.get(kind))));
        });
        return new Section("Table 4: two applications",
                "Ten clients send each request to a random server. In location tracking, two report positions and "
                        + "eight follow them. In Retwis, 70% of the requests get a timeline and 30% post. A read is "
                        + "inconsistent if it misses what an earlier read showed, and otherwise old if it misses a "
                        + "write that had been acknowledged.",
                List.of(new Chart("Reads that were not the latest", Axis.names(""), Axis.linear("%"), series)),
                List.of(table), claims);
    }

    private static Claim claim(Results results, Row row) {
        Runs inconsistent = results.of(row.cell(), Metrics.WENT_BACK);
        int needed = Scale.FULL.runs(row.cell());
        return switch (row.system) {
            case WEAK -> Claim.sometimes(row.title() + ": some reads are inconsistent", row.published.get(0) + "%",
                    inconsistent, needed, "No server was read while it lacked what another had shown.");
            case STRONG -> Claim.never(row.title() + ": no read is inconsistent or old", "0",
                    inconsistent.with(results.of(row.cell(), Metrics.OLD), Double::sum), needed,
                    Verdict.PROMISE_BROKEN);
            default -> Claim.never(row.title() + ": no read is inconsistent", "0", inconsistent, needed,
                    Verdict.PROMISE_BROKEN);
        };
    }

    private static Runs reads(Results results, Row row) {
        return KINDS.stream().map(kind -> results.of(row.cell(), kind))
                .reduce((one, other) -> one.with(other, Double::sum)).orElseThrow();
    }

    private static Runs percent(Results results, Row row, int kind) {
        return results.of(row.cell(), KINDS.get(kind)).over(reads(results, row)).times(100);
    }
}
