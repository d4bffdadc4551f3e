package orca.faults.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import orca.faults.history.History;
import orca.faults.history.Kind;
import orca.faults.history.Operation;

/** At the end every server has the same nodes, data and stats. */
final class Replicas {
    private Replicas() {}

    static Verdict check(History history) {
        List<Operation> dumps = history.ofKind(Kind.DUMP);
        var findings = new ArrayList<Finding>();
        for (Operation dump : dumps) {
            Operation reference = dumps.get(0);
            if (!Set.copyOf(dump.items()).equals(Set.copyOf(reference.items()))) {
                findings.add(new Finding(
                        "They differ. " + onlyIn(reference, dump) + " " + onlyIn(dump, reference), reference, dump));
            }
        }
        return new Verdict(dumps.size(), findings);
    }

    private static String onlyIn(Operation dump, Operation other) {
        Set<String> shared = Set.copyOf(other.items());
        List<String> own = dump.items().stream().filter(node -> !shared.contains(node)).toList();
        return "Only server %d has %d nodes%s.".formatted(
                dump.server(), own.size(), own.isEmpty() ? "" : ", such as " + own.get(0));
    }
}
