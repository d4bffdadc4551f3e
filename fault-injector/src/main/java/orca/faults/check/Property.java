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
    LINEARIZABLE_LEVEL("linearizable reads", TimedLevels::checkLinearizable),
    CAUSAL_LEVEL("causal reads", ClientLevels::checkCausal),
    MONOTONIC_LEVEL("monotonic reads", ClientLevels::checkMonotonic),
    READ_YOUR_WRITES_LEVEL("read-your-writes reads", ClientLevels::checkReadYourWrites),
    EVENTUAL_LEVEL("eventual reads", Durability::checkEventualReads),
    BOUNDED_LEVEL("bounded reads", TimedLevels::checkBounded),
    DURABLE_WRITES("durable writes", Durability::checkDurableWrites),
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

    /** Whether it is a claim about clients that choose their levels, or about stock sessions if they do not. */
    public boolean appliesTo(boolean levels) {
        return switch (this) {
            case MONOTONIC_READS, LINEARIZABLE, SESSION_ORDER, ONE_LOCK_HOLDER, NO_MISSED_WATCH -> !levels;
            case LINEARIZABLE_LEVEL, CAUSAL_LEVEL, MONOTONIC_LEVEL, READ_YOUR_WRITES_LEVEL, EVENTUAL_LEVEL,
                    BOUNDED_LEVEL, DURABLE_WRITES -> levels;
            case READS_SURVIVE, WRITES_SURVIVE, IDENTICAL_REPLICAS, SERVICE_RETURNS -> true;
        };
    }

    public Verdict check(History history) {
        return checker.apply(history);
    }
}
