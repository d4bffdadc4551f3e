package orca.dacian;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import orca.cad.Mode;
import orca.compare.Machine;
import orca.faults.Json;
import orca.text.Table;
import orca.text.Table.Column;
import orca.text.Text;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The figures of {@link Dacian#run}: a row for each load, mode and delay. */
public record Results(Plan plan, List<Row> rows) {
    /** What the paper reports, on three servers. */
    public static final String PUBLISHED = "Published: all-eventual gets have over 2x the throughput of"
            + " all-linearizable and half the latency; 31 of 4,231,097 read-your-writes gets (0.0007%) were redirected;"
            + " the mix beats all-linearizable on both.";

    /** One load on one ensemble. */
    public record Row(Mode mode, Duration delay, Load load, Figures figures) {}

    /** A figure as a multiple of that of the all-linearizable load on the same ensemble, if the load has one. */
    public Optional<Double> ratio(Row row, ToDoubleFunction<Figures> figure) {
        return row.load.baseline().flatMap(baseline -> rows.stream()
                .filter(other -> other.mode == row.mode && other.delay.equals(row.delay) && other.load == baseline)
                .findFirst()).map(base -> figure.applyAsDouble(row.figures) / figure.applyAsDouble(base.figures));
    }

    public String markdown(Machine machine) {
        var table = new Table(List.of(Column.text("Network"), Column.text("Mode"), Column.text("Load"),
                Column.number("ops/s"), Column.number("Ratio"), Column.number("Mean ms"), Column.number("Ratio"),
                Column.number("Away ms"), Column.number("Ratio"), Column.number("p99 ms"),
                Column.number("At leader"), Column.number("Redirected gets")));
        for (Row row : rows) {
            Figures figures = row.figures;
            table.add(List.of(network(row.delay), row.mode.key(), row.load.title(),
                    Text.format("%,.0f", figures.opsPerSecond()), Text.ratio(ratio(row, Figures::opsPerSecond)),
                    Text.format("%.2f", figures.meanMillis()), Text.ratio(ratio(row, Figures::meanMillis)),
                    Text.format("%.2f", figures.awayMeanMillis()), Text.ratio(ratio(row, Figures::awayMeanMillis)),
                    Text.format("%.2f", figures.p99Millis()), Text.percent(Optional.of(figures.leaderShare())),
                    Text.format("%,d of %,d", figures.redirected(), figures.gets())));
        }
        return table + "\n" + plan.describe() + ", on " + machine
                + ".\nAway is the mean latency of the clients at the followers' sites.\n" + PUBLISHED + "\n";
    }

    public String json(Machine machine) {
        ObjectNode report = Json.MAPPER.createObjectNode();
        report.set("machine", Json.MAPPER.valueToTree(machine));
        report.putObject("plan").put("servers", Plan.SERVERS).put("clients", plan.clients()).put("keys", Plan.KEYS)
                .put("warmUpSeconds", plan.warmUp().toSeconds()).put("durationSeconds", plan.duration().toSeconds());
        ArrayNode results = report.putArray("results");
        for (Row row : rows) {
            results.addObject().put("mode", row.mode.key()).put("delayMillis", row.delay.toMillis())
                    .put("load", row.load.name().toLowerCase(Locale.ROOT))
                    .put("throughputRatio", ratio(row, Figures::opsPerSecond).orElse(null))
                    .put("latencyRatio", ratio(row, Figures::meanMillis).orElse(null))
                    .put("awayLatencyRatio", ratio(row, Figures::awayMeanMillis).orElse(null))
                    .setAll(Json.MAPPER.<ObjectNode>valueToTree(row.figures));
        }
        return report.toPrettyString() + "\n";
    }

    static String network(Duration delay) {
        return delay.isZero() ? "loopback" : delay.toMillis() + " ms links";
    }
}
