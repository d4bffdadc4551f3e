package orca.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import orca.load.Load;

/** Everything that a comparison found. */
final class Results implements Report {
    private final Plan plan;
    private final Machine machine;
    private final Map<Key, List<Figures>> rounds = new HashMap<>();
    private final List<String> problems = new ArrayList<>();

    Results(Plan plan, Machine machine) {
        this.plan = plan;
        this.machine = machine;
    }

    @Override
    public String markdown() {
        return MarkdownReport.of(this);
    }

    @Override
    public String json() {
        return JsonReport.of(this);
    }

    @Override
    public boolean isClean() {
        return problems().isEmpty();
    }

    void add(Contender contender, Load load, Figures figures) {
        rounds.computeIfAbsent(new Key(contender, load), key -> new ArrayList<>()).add(figures);
    }

    void addProblem(String problem) {
        problems.add(problem);
    }

    Plan plan() {
        return plan;
    }

    Machine machine() {
        return machine;
    }

    /** By load, then by contender. What was never measured has no row, and is among the problems. */
    List<Row> rows() {
        return plan.loads().stream()
                .flatMap(load -> plan.contenders().stream().flatMap(contender -> row(contender, load).stream()))
                .toList();
    }

    Optional<Row> row(Contender contender, Load load) {
        return Optional.ofNullable(rounds.get(new Key(contender, load)))
                .map(measured -> new Row(load, contender, Figures.summarize(measured), List.copyOf(measured)));
    }

    /** False while the run goes on, and after it lost a trial. */
    boolean isComplete() {
        return rounds.values().stream().mapToInt(List::size).sum()
                == plan.rounds() * plan.loads().size() * plan.contenders().size();
    }

    /** The fastest stock system that fsyncs: ORCA is never flattered by a ratio to the slower one. */
    Optional<Row> baseline(Load load) {
        return fastest(load, Contender::isStockWithFsync);
    }

    Optional<Double> ratio(Row row) {
        return baseline(row.load()).map(row::ratioTo);
    }

    Optional<Double> ratioToNoSync(Row row) {
        return fastest(row.load(), Contender::isStockWithoutFsync).map(row::ratioTo);
    }

    List<String> problems() {
        var all = new ArrayList<>(problems);
        for (Row row : rows()) {
            if (row.summary().errorCount() > 0) {
                all.add(row.contender().title() + " had errors on " + row.load() + ": " + row.summary().errors());
            }
        }
        return all;
    }

    private Optional<Row> fastest(Load load, Predicate<Contender> among) {
        return plan.contenders().stream().filter(among).flatMap(contender -> row(contender, load).stream())
                .max(Comparator.comparingDouble(row -> row.summary().opsPerSecond()));
    }

    record Row(Load load, Contender contender, Figures summary, List<Figures> rounds) {
        double ratioTo(Row base) {
            return summary.opsPerSecond() / base.summary.opsPerSecond();
        }

        Optional<Double> spread() {
            return new Sample(rounds.stream().map(Figures::opsPerSecond).toList()).spread();
        }
    }

    private record Key(Contender contender, Load load) {}
}
