package orca.faults.check;

import java.util.Locale;

/** The modes, by what each promises. Stock ZooKeeper is held to {@link #CLASSIC}. */
public enum Promise {
    CLASSIC,
    STRONG,
    WEAK,
    ORCA,
    LINEARIZABLE;

    /** Whether a finding is a broken promise, rather than an observation. */
    public boolean binds(Property property) {
        return switch (property) {
            case MONOTONIC_READS, LINEARIZABLE_LEVEL, BOUNDED_LEVEL -> this != WEAK && this != CLASSIC;
            case WRITES_SURVIVE -> this != WEAK && this != ORCA;
            case LINEARIZABLE -> this == STRONG || this == LINEARIZABLE;
            case READS_SURVIVE, SESSION_ORDER, ONE_LOCK_HOLDER, NO_MISSED_WATCH, CAUSAL_LEVEL, MONOTONIC_LEVEL,
                    READ_YOUR_WRITES_LEVEL, EVENTUAL_LEVEL -> this != WEAK;
            case DURABLE_WRITES, IDENTICAL_REPLICAS, SERVICE_RETURNS -> true;
        };
    }

    /** The value of {@code orca.mode}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
