package orca.reproduce.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where the clients of a measurement are, and what happens to the servers. */
public enum Setting {
    /** YCSB, with every client at the leader. */
    LEADER,
    /** YCSB, with the clients spread over the servers that answer reads by themselves. */
    SPREAD,
    /** An example application, whose every request picks a server. */
    APPLICATION,
    /** YCSB, with the clients wherever a system serves them best, in turns with stock ZooKeeper. */
    BESIDE_STOCK,
    /** YCSB, with servers and clients at three distant sites. */
    SITES,
    /** A sequence of crashes, recoveries and delays. */
    SEQUENCE,
    /** Every server loses power under load. */
    POWER_CUT,
    DACIAN_LOOPBACK,
    DACIAN_SITES;

    /** Settings with the same answer are measured on one ensemble. */
    public Setting ensemble() {
        return this == SPREAD || this == APPLICATION ? LEADER : this;
    }

    public boolean runsUnder(Profile profile) {
        return switch (this) {
            case LEADER, SPREAD, APPLICATION, BESIDE_STOCK -> true;
            case SITES, POWER_CUT -> profile != Profile.REMOTE;
            case SEQUENCE, DACIAN_LOOPBACK, DACIAN_SITES -> profile == Profile.MACHINE;
        };
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
