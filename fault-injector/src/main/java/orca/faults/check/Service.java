package orca.faults.check;

import java.util.ArrayList;
import java.util.Set;
import orca.faults.history.History;
import orca.faults.history.Kind;
import orca.faults.history.Operation;

/** Once faults are lifted every server serves again, none stops of its own accord, and none gives a strange error. */
final class Service {
    private static final Set<String> EXPECTED_ERRORS =
            Set.of("", "CONNECTIONLOSS", "SESSIONEXPIRED", "SESSIONMOVED", "BADVERSION", "NONODE");
    private static final Set<String> EXPECTED_OF_LEVELS = Set.of("OPERATIONTIMEOUT", Operation.LOST_WRITE);

    private Service() {}

    static Verdict check(History history) {
        var findings = new ArrayList<Finding>();
        for (Operation operation : history.operations()) {
            if (operation.kind() == Kind.SERVICE && !operation.succeeded()) {
                findings.add(Finding.of("The ensemble failed with no fault to excuse it.", operation));
            } else if (!EXPECTED_ERRORS.contains(operation.error())
                    && !(operation.session() == 0 && EXPECTED_OF_LEVELS.contains(operation.error()))) {
                findings.add(Finding.of("No fault explains this error.", operation));
            }
        }
        return new Verdict(history.ofKind(Kind.SERVICE).size(), findings);
    }
}
