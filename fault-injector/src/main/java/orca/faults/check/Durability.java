package orca.faults.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import orca.client.Consistency;
import orca.faults.history.History;
import orca.faults.history.Kind;
import orca.faults.history.Operation;
import orca.faults.history.Outcome;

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

    static Verdict checkDurableWrites(History history) {
        return check(history, history.select(op -> op.acknowledgedWrite() && op.level().equals(Operation.DURABLE)),
                "The first was acknowledged as durable, and the second shows that it was lost.");
    }

    /** However stale, an eventual read shows what somebody wrote, and what lasts. */
    static Verdict checkEventualReads(History history) {
        List<Operation> reads = history.select(op -> op.answeredRead() && op.isReadAt(Consistency.Kind.EVENTUAL));
        var findings = new ArrayList<>(
                check(history, reads, "The first was read, and the second shows that it was lost.").findings());
        Set<String> written = history.select(op -> op.kind().writes() && op.outcome() != Outcome.FAILED).stream()
                .map(Operation::value).collect(Collectors.toSet());
        reads.stream().filter(read -> !written.containsAll(Ranked.shownBy(read)))
                .forEach(read -> findings.add(Finding.of("It shows a value that nobody wrote.", read)));
        return new Verdict(reads.size(), findings);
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
