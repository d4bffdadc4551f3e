package orca.faults.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import orca.faults.history.History;
import orca.faults.history.Kind;
import orca.faults.history.Operation;
import orca.faults.history.Outcome;

/**
 * Each path behaves as one copy, on which every operation takes effect between its invocation and its answer. The
 * order that versions dictate (see {@link Ranked}) must be a legal one, and must agree with real time.
 */
final class Linearizability {
    private final History path;
    private final List<Ranked> ranked;
    private final List<Finding> findings = new ArrayList<>();

    private Linearizability(History path) {
        this.path = path;
        ranked = Ranked.all(path);
    }

    static Verdict check(History history) {
        var findings = new ArrayList<Finding>();
        int examined = 0;
        for (History path : history.byPath()) {
            var checker = new Linearizability(path);
            checker.checkRealTime();
            checker.checkValuesWereWritten();
            if (path.isOfList()) {
                checker.checkListsNest();
            } else {
                checker.checkVersions();
            }
            findings.addAll(checker.findings);
            examined += checker.ranked.size();
        }
        return new Verdict(examined, findings);
    }

    private void checkRealTime() {
        var earlier = new ArrayList<>(ranked);
        refusedSwaps().forEach(swap -> earlier.add(Ranked.asReadOf(swap, swap.version())));
        findings.addAll(Ranked.inversions(earlier, ranked,
                "The second began after the first was answered, yet took effect before it."));
    }

    private void checkValuesWereWritten() {
        Map<String, Operation> writes = new HashMap<>();
        path.select(op -> op.kind().writes()).forEach(write -> writes.put(write.value(), write));
        for (Operation read : path.select(Operation::answeredRead)) {
            for (String value : Ranked.shownBy(read)) {
                Operation write = writes.get(value);
                if (write == null) {
                    findings.add(Finding.of("It shows \"" + value + "\", which nobody wrote.", read));
                } else if (write.outcome() == Outcome.FAILED) {
                    findings.add(new Finding("The second shows a write that was refused.", write, read));
                } else if (read.kind() == Kind.READ && read.version() != write.version()
                        && (write.succeeded() || write.kind() == Kind.CAS)) {
                    findings.add(new Finding("One write has two versions.", write, read));
                }
            }
        }
    }

    private void checkListsNest() {
        List<Operation> reads = path.select(Operation::answeredRead).stream()
                .sorted(Comparator.comparingInt(Operation::version)).toList();
        for (int i = 1; i < reads.size(); i++) {
            if (!Set.copyOf(reads.get(i).items()).containsAll(reads.get(i - 1).items())) {
                findings.add(new Finding("Each shows a child that the other lacks.", reads.get(i - 1), reads.get(i)));
            }
        }
    }

    private void checkVersions() {
        var writers = new TreeMap<Integer, Operation>();
        for (Ranked entry : ranked) {
            Operation write = entry.operation();
            Operation rival = write.kind().writes() ? writers.putIfAbsent((int) (entry.rank() / 2), write) : null;
            if (rival != null) {
                findings.add(new Finding("Two writes have one version.", rival, write));
            }
        }
        Set<Operation> placed = Set.copyOf(writers.values());
        List<Operation> unplaced =
                path.select(op -> op.kind().writes() && op.outcome() == Outcome.UNKNOWN && !placed.contains(op));
        // Every version that no known write made needs an unanswered write of its own, invoked in time.
        int known = 0;
        int previous = 0;
        for (var writer : writers.entrySet()) {
            Operation write = writer.getValue();
            int unexplained = writer.getKey() - ++known;
            if (writer.getKey() > previous + 1
                    && unexplained > unplaced.stream().filter(other -> !write.precedes(other)).count()) {
                findings.add(Finding.of("Its version is higher than the number of writes before it.", write));
            }
            previous = writer.getKey();
        }
        for (Operation swap : refusedSwaps()) {
            Operation winner = writers.get(swap.version());
            if (winner != null ? swap.precedes(winner) : unplaced.stream().allMatch(swap::precedes)) {
                findings.add(new Finding("The first was refused while the version that it expected was current.",
                        swap, winner == null ? swap : winner));
            }
        }
    }

    private List<Operation> refusedSwaps() {
        return path.select(op -> op.kind() == Kind.CAS && op.outcome() == Outcome.FAILED);
    }
}
