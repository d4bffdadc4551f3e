package orca.faults.check;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import orca.faults.history.History;
import orca.faults.history.Kind;
import orca.faults.history.Operation;
import orca.faults.history.Outcome;

/** No read shows an older state than any client had learned of before that read began. */
final class MonotonicReads {
    private MonotonicReads() {}

    static Verdict check(History history) {
        var findings = new ArrayList<Finding>();
        for (History path : history.byPath()) {
            findings.addAll(Ranked.inversions(byVersion(path.select(MonotonicReads::reveals)),
                    byVersion(path.select(Operation::answeredRead)),
                    "The second shows an older version than the first had revealed."));
        }
        Set<Integer> flagged = new HashSet<>();
        findings.forEach(finding -> flagged.add(finding.second().id()));
        var staleness = new Staleness(history);
        List<Ranked> reads = Ranked.byZxid(history.select(Operation::answeredRead));
        Ranked.sweep(Ranked.byZxid(history.select(MonotonicReads::reveals)), reads, (known, read) -> {
            if (!flagged.contains(read.operation().id())) {
                staleness.check(known.operation(), read.operation()).ifPresent(findings::add);
            }
        });
        return new Verdict(reads.size(), findings);
    }

    /**
     * Whether a client learned that the path had reached the operation's version. A refused compare-and-set tells it
     * so, because it expected a version that it had read. The answer to an unconditional write is only provisional.
     */
    static boolean reveals(Operation operation) {
        return operation.answeredRead() || operation.kind() == Kind.EVENT
                || (operation.kind() == Kind.CAS && operation.outcome() != Outcome.UNKNOWN);
    }

    private static List<Ranked> byVersion(List<Operation> operations) {
        return operations.stream()
                .filter(operation -> operation.kind() != Kind.EVENT || operation.version() > 0)
                .map(operation -> Ranked.asReadOf(operation, operation.version()))
                .toList();
    }
}
