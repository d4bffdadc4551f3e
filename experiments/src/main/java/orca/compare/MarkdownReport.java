package orca.compare;

import static java.util.stream.Collectors.joining;
import static orca.compare.Comparison.format;
import static orca.text.Table.Column.number;
import static orca.text.Table.Column.text;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import orca.compare.Results.Row;
import orca.text.Table;

/** One table, a caption that says how it was measured, and whatever went wrong. */
public final class MarkdownReport {
    private MarkdownReport() {}

    public static String of(Results results, Machine machine) {
        var table = new Table(List.of(text("Load"), text("System"), number("ops/s"), number("Ratio"),
                number("p50 ms"), number("p99 ms"), number("Server CPU us/op"), number("Reads waited"),
                number("Errors"), text("Can lose")));
        var notes = new ArrayList<String>();
        for (Row row : results.rows()) {
            Figures figures = row.summary();
            Double waited = figures.readsWaitedShare();
            table.add(List.of(row.load().toString(), row.contender().title(), format("%,.0f", figures.opsPerSecond()),
                    results.ratio(row).map(ratio -> format("%.2fx", ratio)).orElse("-"),
                    format("%.2f", figures.p50Micros() / 1e3), format("%.2f", figures.p99Micros() / 1e3),
                    format("%.0f", figures.serverCpuMicrosPerOp()),
                    waited == null ? "-" : format("%.1f%%", 100 * waited),
                    format("%,d", figures.errorCount()), row.contender().canLose()));
            if (figures.staleMisses() > 0) {
                notes.add(format("%s missed a newly inserted record in %s of %s.",
                        row.contender().title(), count(figures.staleMisses(), "read"), row.load()));
            }
        }
        return table + "\n" + conditions(results.plan(), machine) + baselines(results) + "\n"
                + list("Stale reads, which are not errors", notes) + list("Problems", results.problems());
    }

    private static String conditions(Plan plan, Machine machine) {
        String settings = plan.contenders().stream().filter(contender -> contender.mode().isPresent())
                .flatMap(contender -> contender.config().entrySet().stream())
                .filter(entry -> !entry.getKey().equals(Contender.MODE_KEY))
                .map(Object::toString).distinct().collect(joining(", "));
        return format("%s with %,d MB of heap and the client share %s (%s, Java %s).\n",
                count(plan.servers(), "server"), plan.heapMegabytes(), count(machine.cores(), "core"),
                machine.system(), machine.java())
                + format("%s, %,d records of 1,000 bytes, %d s of warm-up, %d s per load, %s.\n",
                        count(plan.sessions(), "session"), plan.records(), plan.warmUp().toSeconds(),
                        plan.duration().toSeconds(),
                        plan.rounds() == 1 ? "one round" : "medians of " + plan.rounds() + " interleaved rounds")
                + (settings.isEmpty() ? "" : "ORCA ran with " + Table.escape(settings) + ".\n");
    }

    private static String baselines(Results results) {
        Map<String, List<String>> loadsByBaseline = new LinkedHashMap<>();
        for (Load load : results.plan().loads()) {
            results.baseline(load).ifPresent(base -> loadsByBaseline
                    .computeIfAbsent(base.contender().title(), title -> new ArrayList<>()).add(load.toString()));
        }
        if (loadsByBaseline.isEmpty()) {
            return "There are no ratios, because no stock system with forceSync=yes was measured.";
        }
        return loadsByBaseline.entrySet().stream()
                .map(entry -> entry.getKey() + " on " + String.join(", ", entry.getValue()))
                .collect(joining("; ", "Ratios are to the fastest stock system with forceSync=yes in this run: ", "."));
    }

    private static String list(String heading, List<String> items) {
        return items.isEmpty() ? "" : items.stream()
                .map(item -> item.lines().map(String::strip).map(Table::escape).collect(joining("\n  - ", "- ", "\n")))
                .collect(joining("", "\n" + heading + ":\n\n", ""));
    }

    private static String count(long number, String noun) {
        return format("%,d %s%s", number, noun, number == 1 ? "" : "s");
    }
}
