package orca.compare;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Everything that a comparison found. */
public final class Results {
    private final Plan plan;
    private final Map<Key, List<Figures>> rounds = new HashMap<>();
    private final List<String> problems = new ArrayList<>();

    Results(Plan plan) {
        this.plan = plan;
    }

    /** Whether every trial ran to its end without a failed operation. */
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

    /** By load, then by contender. What was never measured has no row, and is among the problems. */
    List<Row> rows() {
        var rows = new ArrayList<Row>();
        for (Load load : plan.loads()) {
            for (Contender contender : plan.contenders()) {
                List<Figures> measured = rounds.get(new Key(contender, load));
                if (measured != null) {
                    rows.add(new Row(load, contender, Figures.summarize(measured), List.copyOf(measured)));
                }
            }
        }
        return rows;
    }

    /** The fastest stock system that fsyncs: ORCA is never flattered by a ratio to the slower one. */
    Optional<Row> baseline(Load load) {
        return rows().stream().filter(row -> row.load().equals(load) && row.contender().isStockWithFsync())
                .max(Comparator.comparingDouble(row -> row.summary().opsPerSecond()));
    }

    Optional<Double> ratio(Row row) {
        return baseline(row.load()).map(base -> row.summary().opsPerSecond() / base.summary().opsPerSecond());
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

    record Row(Load load, Contender contender, Figures summary, List<Figures> rounds) {}

    private record Key(Contender contender, Load load) {}
}
