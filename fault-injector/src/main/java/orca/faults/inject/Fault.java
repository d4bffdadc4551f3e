package orca.faults.inject;

import java.util.Locale;

/** The kinds of fault, each with its share of a run. */
public enum Fault {
    /** SIGKILL of one server, some, or all. */
    CRASH(3),
    /** The same, in silence, and with the loss of whatever was not fsynced. */
    POWER_CUT(6),
    /** SIGTERM. */
    STOP(1),
    PAUSE(2),
    SLOW_DISK(3),
    FULL_DISK(1),
    PARTITION(4),
    ONE_WAY_CUT(2),
    LINK_CUT(1),
    DELAY(2),
    RESET(1),
    CLOCK_DRIFT(1);

    private final int weight;

    Fault(int weight) {
        this.weight = weight;
    }

    int weight() {
        return weight;
    }

    boolean needsPeers() {
        return switch (this) {
            case PARTITION, ONE_WAY_CUT, LINK_CUT, DELAY, RESET -> true;
            default -> false;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
