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
            case MONOTONIC_READS -> this != WEAK && this != CLASSIC;
            case WRITES_SURVIVE -> this != WEAK && this != ORCA;
            case LINEARIZABLE -> this == STRONG || this == LINEARIZABLE;
            case READS_SURVIVE, SESSION_ORDER, ONE_LOCK_HOLDER, NO_MISSED_WATCH -> this != WEAK;
            case IDENTICAL_REPLICAS, SERVICE_RETURNS -> true;
        };
    }

    /** The value of {@code orca.mode}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
