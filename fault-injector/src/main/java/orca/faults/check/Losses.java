package orca.faults.check;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import orca.faults.history.History;
import orca.faults.history.Kind;
import orca.faults.history.Operation;

/** Finds the answered operations whose state did not last, each with a later operation that proves it. */
final class Losses {
    private final Map<Integer, Operation> proofs = new HashMap<>();

    Losses(History history) {
        for (History path : history.byPath()) {
            List<Operation> answered = path.select(op -> op.answeredRead() || op.acknowledgedWrite());
            if (!path.isOfList()) {
                findOverwritten(answered);
            }
            answered.stream()
                    .filter(op -> op.client().equals(Operation.AUDITOR))
                    .forEach(audit -> findMissing(answered, audit));
        }
    }

    Optional<Operation> proofOfLoss(Operation operation) {
        return Optional.ofNullable(proofs.get(operation.id()));
    }

    /** A register only shows its last value, but a lost write's version is given out again, under a later zxid. */
    private void findOverwritten(List<Operation> answered) {
        Operation lowestSince = null;
        for (Operation current : answered.stream()
                .sorted(Comparator.comparingLong(Operation::zxid).thenComparingLong(Operation::completedMicros)
                        .reversed())
                .toList()) {
            if (lowestSince != null && contradicts(lowestSince, current)) {
                proofs.put(current.id(), lowestSince);
            } else if (lowestSince == null || current.version() <= lowestSince.version()) {
                lowestSince = current;
            }
        }
    }

    private void findMissing(List<Operation> answered, Operation audit) {
        Set<String> children = Set.copyOf(audit.items());
        for (Operation operation : answered) {
            boolean missing = switch (operation.kind()) {
                case ADD -> !children.contains(operation.value());
                case LIST -> !children.containsAll(operation.items());
                default -> audit.kind() == Kind.READ && contradicts(audit, operation);
            };
            // Auditors that disagree with each other are the business of the replica check.
            if (missing && !operation.client().equals(Operation.AUDITOR)) {
                proofs.putIfAbsent(operation.id(), audit);
            }
        }
    }

    private static boolean contradicts(Operation later, Operation earlier) {
        return later.version() < earlier.version()
                || (later.version() == earlier.version() && !later.value().equals(earlier.value()));
    }
}
