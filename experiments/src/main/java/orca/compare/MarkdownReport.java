package orca.compare;

import static java.util.stream.Collectors.joining;
import static orca.text.Table.Column.number;
import static orca.text.Table.Column.text;
import static orca.text.Text.count;
import static orca.text.Text.format;
import static orca.text.Text.list;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import orca.compare.Results.Row;
import orca.load.Load;
import orca.text.Table;
import orca.text.Text;

/** One table, a caption that says how it was measured, and whatever went wrong. */
final class MarkdownReport {
    /** With more loads than this, the table is too long to take in, and grids of its main columns follow it. */
    private static final int LOADS_AT_A_GLANCE = 2;

    private MarkdownReport() {}

    static String of(Results results) {
        var table = new Table(List.of(text("Load"), text("System"), number("ops/s"), number("Spread"),
                number("Ratio"), number("To nosync"), number("p50 ms"), number("p99 ms"), number("Server CPU us/op"),
                number("Reads waited"), number("Errors"), text("Can lose")));
        var notes = new ArrayList<String>();
        for (Row row : results.rows()) {
            Figures figures = row.summary();
            Double waited = figures.readsWaitedShare();
            table.add(List.of(row.load().toString(), row.contender().title(), format("%,.0f", figures.opsPerSecond()),
                    Text.percent(row.spread()), Text.ratio(results.ratio(row)), Text.ratio(results.ratioToNoSync(row)),
                    format("%.2f", figures.p50Micros() / 1e3), format("%.2f", figures.p99Micros() / 1e3),
                    format("%.0f", figures.serverCpuMicrosPerOp()),
                    waited == null ? "-" : format("%.1f%%", 100 * waited),
                    format("%,d", figures.errorCount()), row.contender().canLose()));
            if (figures.staleMisses() > 0) {
                notes.add(format("%s missed a newly inserted record in %s of %s.",
                        row.contender().title(), count(figures.staleMisses(), "read"), row.load()));
            }
        }
        return table + "\n" + conditions(results.plan(), results.machine()) + lifetimes(results)
                + baselines(results) + "\n" + (results.isComplete() ? "" : Text.INCOMPLETE) + grids(results)
                + list("Stale reads, which are not errors", notes) + list("Problems", results.problems());
    }

    private static String grids(Results results) {
        return results.plan().loads().size() <= LOADS_AT_A_GLANCE ? ""
                : grid(results, "Kops/s", row -> format("%.1f", row.summary().opsPerSecond() / 1e3))
                + grid(results, "Ratio to stock", row -> Text.ratio(results.ratio(row)))
                + grid(results, "Ratio to stock with forceSync=no", row -> Text.ratio(results.ratioToNoSync(row)))
                + grid(results, "Server CPU us/op", row -> format("%.0f", row.summary().serverCpuMicrosPerOp()))
                + grid(results, "p99 ms", row -> format("%.2f", row.summary().p99Micros() / 1e3));
    }

    private static String grid(Results results, String title, Function<Row, String> cell) {
        List<Load> loads = results.plan().loads();
        var table = new Table(
                Stream.concat(Stream.of(text(title)), loads.stream().map(load -> number(load.toString()))).toList());
        for (Contender contender : results.plan().contenders()) {
            table.add(Stream.concat(Stream.of(contender.title()),
                    loads.stream().map(load -> results.row(contender, load).map(cell).orElse("-"))).toList());
        }
        return "\n" + table;
    }

    private static String lifetimes(Results results) {
        if (results.plan().keepsEnsemblesUp(results.machine())) {
            return "Each ensemble was started and warmed once, and was frozen while another was measured.\n";
        }
        return results.plan().rounds() == 1 ? ""
                : "Memory was too short to keep the ensembles up, so each was started anew for each round.\n";
    }

    private static String conditions(Plan plan, Machine machine) {
        return format("%s with %,d MB of heap and the client share %s.\n",
                count(plan.servers(), "server"), plan.jvm().heapMegabytes(), machine)
                + format("%s, %,d records of 1,000 bytes, %d s of warm-up, %s s per load, %s.\n",
                        count(plan.sessions(), "session"), plan.records(), plan.warmUp().toSeconds(),
                        Text.seconds(plan.duration()), Text.rounds(plan.rounds()))
                + Contender.describeSettings(plan.contenders(), plan.jvm().extraOptions());
    }

    private static String baselines(Results results) {
        Map<String, List<String>> loadsByBaseline = new LinkedHashMap<>();
        for (Load load : results.plan().loads()) {
            results.baseline(load).ifPresent(base -> loadsByBaseline
                    .computeIfAbsent(base.contender().title(), title -> new ArrayList<>()).add(load.toString()));
        }
        if (loadsByBaseline.isEmpty()) {
            return "There are no ratios to stock, because no stock system with forceSync=yes was measured.";
        }
        return loadsByBaseline.entrySet().stream()
                .map(entry -> entry.getKey() + " on " + String.join(", ", entry.getValue()))
                .collect(joining("; ", "Ratios are to the fastest stock system with forceSync=yes in this run: ", "."));
    }
}
