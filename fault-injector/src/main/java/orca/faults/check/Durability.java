package orca.faults.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import orca.faults.history.History;
import orca.faults.history.Kind;
import orca.faults.history.Operation;

/** What was read, or acknowledged, is still there at the end. */
final class Durability {
    private Durability() {}

    /** A compare-and-set, and a write that its session followed with {@code sync}, are as binding as a read. */
    static Verdict checkReads(History history) {
        var learned = new ArrayList<>(history.select(op -> op.answeredRead() || isSwap(op)));
        for (History session : history.bySession()) {
            int lastSync = session.ofKind(Kind.SYNC).stream()
                    .filter(Operation::succeeded).mapToInt(Operation::id).max().orElse(0);
            learned.addAll(session.select(op -> op.acknowledgedWrite() && !isSwap(op) && op.id() < lastSync));
        }
        return check(history, learned,
                "The first was read, compared or synced, and the second shows that it was lost.");
    }

    static Verdict checkWrites(History history) {
        return check(history, history.select(Operation::acknowledgedWrite),
                "The first was acknowledged, and the second shows that it was lost.");
    }

    private static boolean isSwap(Operation operation) {
        return operation.kind() == Kind.CAS && operation.succeeded();
    }

    private static Verdict check(History history, List<Operation> mustLast, String reason) {
        var losses = new Losses(history);
        return new Verdict(mustLast.size(), mustLast.stream()
                .flatMap(op -> losses.proofOfLoss(op).stream()
                        .map(proof -> new Finding(reason + missingChild(op, proof), op, proof)))
                .toList());
    }

    private static String missingChild(Operation listed, Operation proof) {
        var children = new ArrayList<>(listed.items());
        children.removeAll(Set.copyOf(proof.items()));
        return children.isEmpty() ? "" : " Child " + children.get(0) + " is gone.";
    }
}
