package orca.faults.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import orca.faults.history.History;
import orca.faults.history.Kind;
import orca.faults.history.Operation;

/** No two clients hold the lock at once. */
final class LockHolders {
    private LockHolders() {}

    static Verdict check(History history) {
        List<Operation> holds =
                history.ofKind(Kind.LOCK).stream().sorted(Comparator.comparingLong(Operation::invokedMicros)).toList();
        var findings = new ArrayList<Finding>();
        Operation longest = null;
        for (Operation hold : holds) {
            if (longest != null && hold.invokedMicros() < longest.completedMicros()) {
                findings.add(new Finding("The second took the lock while the first held it.", longest, hold));
            }
            if (longest == null || hold.completedMicros() > longest.completedMicros()) {
                longest = hold;
            }
        }
        return new Verdict(holds.size(), findings);
    }
}
