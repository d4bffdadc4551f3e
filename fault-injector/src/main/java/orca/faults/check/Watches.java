package orca.faults.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import orca.faults.history.History;
import orca.faults.history.Kind;
import orca.faults.history.Operation;

/** A session that watches a node gets the event before it reads any change to that node, even across a reconnect. */
final class Watches {
    private Watches() {}

    static Verdict check(History history) {
        var findings = new ArrayList<Finding>();
        for (History session : history.bySession()) {
            Map<String, Operation> watching = new HashMap<>();
            for (Operation operation : session.operations()) {
                if (operation.kind() == Kind.EVENT) {
                    watching.remove(operation.path());
                } else if (operation.answeredRead()) {
                    Operation watch = watching.get(operation.path());
                    if (watch != null && differ(watch, operation)) {
                        findings.add(new Finding("The first left a watch, and the second shows a change with no event.",
                                watch, operation));
                        watching.remove(operation.path());
                    }
                    if (operation.watch()) {
                        watching.put(operation.path(), operation);
                    }
                }
            }
        }
        return new Verdict(history.select(op -> op.answeredRead() && op.watch()).size(), findings);
    }

    private static boolean differ(Operation one, Operation other) {
        return one.version() != other.version() || !one.value().equals(other.value());
    }
}
