package orca.faults.check;

import java.util.function.Function;
import orca.faults.history.History;

/** The checkers. */
public enum Property {
    MONOTONIC_READS("no read, by any client, goes back", MonotonicReads::check),
    READS_SURVIVE("nothing read is lost", Durability::checkReads),
    WRITES_SURVIVE("nothing acknowledged is lost", Durability::checkWrites),
    LINEARIZABLE("linearizable", Linearizability::check),
    SESSION_ORDER("each session keeps its order", SessionOrder::check),
    ONE_LOCK_HOLDER("one lock holder at a time", LockHolders::check),
    NO_MISSED_WATCH("no watch is missed", Watches::check),
    IDENTICAL_REPLICAS("replicas end identical", Replicas::check),
    SERVICE_RETURNS("service returns with no repair", Service::check);

    private final String claim;
    @SuppressWarnings("ImmutableEnumChecker") // References to static methods have no state.
    private final Function<History, Verdict> checker;

    Property(String claim, Function<History, Verdict> checker) {
        this.claim = claim;
        this.checker = checker;
    }

    public String claim() {
        return claim;
    }

    public Verdict check(History history) {
        return checker.apply(history);
    }
}
