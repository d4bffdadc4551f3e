package orca.faults.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import orca.faults.history.History;
import orca.faults.history.Operation;

/** A session's operations are answered and take effect in the order sent, and it does not outlive a lost write. */
final class SessionOrder {
    private final Map<Integer, Ranked> ranks = new HashMap<>();
    private final Staleness staleness;
    private final Losses losses;
    private final List<Finding> findings = new ArrayList<>();

    private SessionOrder(History history) {
        history.byPath().forEach(path -> Ranked.all(path).forEach(op -> ranks.put(op.operation().id(), op)));
        staleness = new Staleness(history);
        losses = new Losses(history);
    }

    static Verdict check(History history) {
        var checker = new SessionOrder(history);
        int examined = 0;
        for (History session : history.bySession()) {
            List<Operation> answered = session.select(op -> op.answeredRead() || op.acknowledgedWrite());
            checker.checkAnswers(answered);
            List<Operation> sent = answered.stream().sorted(Comparator.comparingInt(Operation::id)).toList();
            checker.checkEffects(sent);
            checker.checkEndsWithALostWrite(sent);
            examined += answered.size();
        }
        return new Verdict(examined, checker.findings);
    }

    private void checkAnswers(List<Operation> answered) {
        for (int i = 1; i < answered.size(); i++) {
            if (answered.get(i).id() < answered.get(i - 1).id()) {
                findings.add(new Finding("The second was sent later and answered sooner.",
                        answered.get(i), answered.get(i - 1)));
            }
        }
    }

    private void checkEffects(List<Operation> sent) {
        Map<String, Ranked> lastOnPath = new HashMap<>();
        Operation newest = null;
        for (Operation operation : sent) {
            Ranked current = ranks.get(operation.id());
            Ranked previous = lastOnPath.put(operation.path(), current);
            if (previous != null && current != null && current.rank() < previous.rank()) {
                findings.add(outOfOrder(previous.operation(), operation));
            } else if (newest != null && operation.kind().reads()) {
                staleness.check(newest, operation).ifPresent(findings::add);
            } else if (newest != null && operation.zxid() != 0 && operation.zxid() <= newest.zxid()) {
                findings.add(outOfOrder(newest, operation));
            }
            if (newest == null || operation.zxid() > newest.zxid()) {
                newest = operation;
            }
        }
    }

    /** On the connection that acknowledged the write the session may go on: the loss is not yet decided there. */
    private void checkEndsWithALostWrite(List<Operation> sent) {
        sent.stream()
                .filter(write -> write.kind().writes() && losses.proofOfLoss(write).isPresent())
                .findFirst()
                .flatMap(lost -> sent.stream().filter(later -> later.connection() > lost.connection()).findFirst()
                        .map(later -> new Finding(
                                "The first was acknowledged and lost, yet its session reconnected and went on.",
                                lost, later)))
                .ifPresent(findings::add);
    }

    private static Finding outOfOrder(Operation first, Operation second) {
        return new Finding("The session sent the second after the first, yet it took effect before.", first, second);
    }
}
