package orca.faults.run;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import orca.faults.check.Promise;
import orca.faults.check.Property;
import orca.faults.check.Verdict;
import orca.faults.history.History;
import orca.faults.history.Kind;
import orca.faults.history.Operation;
import orca.faults.inject.Nemesis;

/** The counts of one round, or of many. */
public record Tally(int rounds, Map<String, Integer> faults, int operations, Map<Property, Integer> examined,
        Map<Property, Integer> findings) {

    public static final Tally NONE = new Tally(0, Map.of(), 0, Map.of(), Map.of());

    public static Tally of(History history, Map<Property, Verdict> verdicts) {
        Map<String, Integer> faults = history.ofKind(Kind.FAULT).stream()
                .filter(fault -> !fault.path().equals(Nemesis.REPAIR))
                .collect(Collectors.toMap(Operation::path, fault -> 1, Integer::sum, TreeMap::new));
        var examined = new TreeMap<Property, Integer>();
        var findings = new TreeMap<Property, Integer>();
        verdicts.forEach((property, verdict) -> {
            examined.put(property, verdict.examined());
            findings.put(property, verdict.findings().size());
        });
        int operations = history.select(op -> op.answeredRead() || op.acknowledgedWrite()).size();
        return new Tally(1, faults, operations, examined, findings);
    }

    public Tally plus(Tally other) {
        return new Tally(rounds + other.rounds, sum(faults, other.faults), operations + other.operations,
                sum(examined, other.examined), sum(findings, other.findings));
    }

    public int faultCount() {
        return faults.values().stream().mapToInt(Integer::intValue).sum();
    }

    /** The properties with any finding. */
    public List<Property> flagged() {
        return Arrays.stream(Property.values()).filter(property -> findings.getOrDefault(property, 0) > 0).toList();
    }

    public List<Property> broken(Promise promise) {
        return flagged().stream().filter(promise::binds).toList();
    }

    public String table(Promise promise) {
        String row = "%-34s %-9s %9s %9s  %s";
        return row.formatted("check", "promised", "examined", "findings", "result") + "\n"
                + Arrays.stream(Property.values()).filter(examined::containsKey)
                        .map(property -> row.formatted(property.claim(), promise.binds(property) ? "yes" : "no",
                                examined.getOrDefault(property, 0), findings.getOrDefault(property, 0),
                                result(property, promise)))
                        .collect(Collectors.joining("\n"));
    }

    private String result(Property property, Promise promise) {
        if (flagged().contains(property)) {
            return promise.binds(property) ? "BROKEN" : "observed";
        }
        return examined.getOrDefault(property, 0) == 0 ? "not exercised" : "held";
    }

    private static <K> Map<K, Integer> sum(Map<K, Integer> one, Map<K, Integer> other) {
        var total = new TreeMap<>(one);
        other.forEach((key, count) -> total.merge(key, count, Integer::sum));
        return total;
    }
}
