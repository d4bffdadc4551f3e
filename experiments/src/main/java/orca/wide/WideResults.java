package orca.wide;

import static java.util.stream.Collectors.joining;
import static orca.text.Table.Column.number;
import static orca.text.Table.Column.text;
import static orca.text.Text.format;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import orca.compare.Contender;
import orca.compare.Machine;
import orca.compare.Report;
import orca.compare.Sample;
import orca.faults.Json;
import orca.text.Table;
import orca.text.Table.Column;
import orca.text.Text;
import orca.wide.Reading.Unit;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What the wide cases found: a row for each figure, and a column for each system. */
final class WideResults implements Report {
    private static final double WARMING_GAIN = 1.25;

    private final WidePlan plan;
    private final Machine machine;
    private final Map<Key, Map<Unit, List<Double>>> measured = new HashMap<>();
    private final Set<Key> skipped = new HashSet<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> problems = new ArrayList<>();

    private record Key(Case of, Contender contender) {}

    WideResults(WidePlan plan, Machine machine) {
        this.plan = plan;
        this.machine = machine;
    }

    void add(Case of, Contender contender, List<Reading> readings) {
        var byUnit = measured.computeIfAbsent(new Key(of, contender), key -> new EnumMap<>(Unit.class));
        readings.forEach(each -> byUnit.computeIfAbsent(each.unit(), unit -> new ArrayList<>()).add(each.value()));
    }

    void skip(Case of, Contender contender, String reason) {
        skipped.add(new Key(of, contender));
        notes.add(contender.title() + " cannot run " + of.name() + ": " + reason + ".");
    }

    boolean isSkipped(Case of, Contender contender) {
        return skipped.contains(new Key(of, contender));
    }

    void addNote(String note) {
        notes.add(note);
    }

    void addProblem(String problem) {
        problems.add(problem);
    }

    @Override
    public boolean isClean() {
        return problems.isEmpty();
    }

    @Override
    public String markdown() {
        List<Contender> ours = plan.contenders().stream().filter(contender -> contender.mode().isPresent()).toList();
        var columns = new ArrayList<Column>(List.of(text("Case"), text("What"), text("Unit")));
        plan.contenders().forEach(contender -> columns.add(number(contender.name())));
        ours.forEach(contender -> columns.add(number(contender.name() + " ratio")));
        columns.add(number("Spread"));
        var table = new Table(columns);
        for (Case of : plan.cases()) {
            for (Unit unit : of.compared()) {
                var cells = new ArrayList<>(List.of(of.name(), of.description(), unit.title()));
                plan.contenders().forEach(contender -> cells.add(sample(of, contender, unit)
                        .map(sample -> Reading.rounded(sample.median()))
                        .orElse(isSkipped(of, contender) ? "n/a" : "-")));
                ours.forEach(contender -> cells.add(Text.ratio(ratio(of, contender, unit))));
                cells.add(Text.percent(plan.contenders().stream()
                        .flatMap(contender -> sample(of, contender, unit).flatMap(Sample::spread).stream())
                        .max(Comparator.naturalOrder())));
                table.add(cells);
            }
        }
        return table + "\n" + conditions() + (isComplete() ? "" : Text.INCOMPLETE) + Text.list("Notes", notes)
                + Text.list("Better in each round and by a quarter in all, so perhaps still compiling", warming())
                + Text.list("Problems", problems);
    }

    @Override
    public String json() {
        ObjectNode report = Json.MAPPER.createObjectNode();
        report.set("machine", Json.MAPPER.valueToTree(machine));
        report.put("complete", isComplete());
        report.putObject("plan").put("records", plan.records()).put("warmUpSeconds", plan.warmUp().toSeconds())
                .put("durationSeconds", plan.duration().toMillis() / 1e3).put("rounds", plan.rounds());
        ArrayNode rows = report.putArray("results");
        for (Case of : plan.cases()) {
            for (Contender contender : plan.contenders()) {
                for (Unit unit : Unit.values()) {
                    sample(of, contender, unit).ifPresent(sample -> rows.addObject()
                            .put("case", of.name()).put("system", contender.name()).put("unit", unit.title())
                            .put("median", sample.median()).put("ratio", ratio(of, contender, unit).orElse(null))
                            .putPOJO("rounds", sample.values())
                            .putPOJO("serverJvmOptions", of.bench().jvm(plan).options()));
                }
            }
        }
        return report.putPOJO("notes", notes).putPOJO("problems", problems).toPrettyString() + "\n";
    }

    private String conditions() {
        return format("The servers and the client share %s.\n", machine)
                + format("Unless a case says otherwise: 3 servers, %d sessions, %,d records of 1,000 bytes, "
                        + "snapCount=%d.\n", WidePlan.SESSIONS, plan.records(), plan.snapCount())
                + format("Up to %d s of warm-up, %s s per case, %s. Idle CPU, snapshot, heap, catch-up and start-up "
                        + "are measured once.\n", plan.warmUp().toSeconds(), Text.seconds(plan.duration()),
                        Text.rounds(plan.rounds()))
                + Contender.describeSettings(plan.contenders(), plan.jvmOptions())
                + "A ratio is to the better stock system with forceSync=yes, and above 1 is better. "
                + "The spread is the row's widest.\n";
    }

    private Optional<Sample> sample(Case of, Contender contender, Unit unit) {
        return Optional.ofNullable(measured.getOrDefault(new Key(of, contender), Map.of()).get(unit)).map(Sample::new);
    }

    /** The lowest ratio is the one to the better stock system. There is none while one that could run is missing. */
    private Optional<Double> ratio(Case of, Contender contender, Unit unit) {
        List<Optional<Double>> ratios = plan.contenders().stream()
                .filter(stock -> stock.isStockWithFsync() && !isSkipped(of, stock))
                .map(stock -> sample(of, stock, unit).flatMap(base -> sample(of, contender, unit)
                        .flatMap(sample -> unit.ratio(sample.median(), base.median())))).toList();
        return ratios.contains(Optional.empty()) ? Optional.empty()
                : ratios.stream().flatMap(Optional::stream).min(Comparator.naturalOrder());
    }

    private List<String> warming() {
        return plan.contenders().stream().flatMap(contender -> {
            String cases = plan.cases().stream().filter(of -> isWarming(of, contender)).map(Case::name)
                    .collect(joining(", "));
            return cases.isEmpty() ? Stream.empty() : Stream.of(contender.title() + ": " + cases);
        }).toList();
    }

    private boolean isWarming(Case of, Contender contender) {
        List<Double> rates = sample(of, contender, of.compared().get(0)).map(Sample::values).orElse(List.of());
        return rates.size() > 2 && rates.equals(rates.stream().sorted().toList())
                && rates.getLast() > WARMING_GAIN * rates.getFirst();
    }

    private boolean isComplete() {
        return plan.cases().stream().allMatch(of -> plan.contenders().stream().allMatch(contender ->
                isSkipped(of, contender) || sample(of, contender, of.compared().get(0))
                        .filter(sample -> of.timing() != Case.Timing.EACH_ROUND
                                || sample.values().size() == plan.rounds()).isPresent()));
    }
}
