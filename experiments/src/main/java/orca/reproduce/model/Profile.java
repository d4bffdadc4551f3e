package orca.reproduce.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The conditions under which a figure was measured. */
public enum Profile {
    /** This machine as it is. */
    MACHINE,
    /** This machine, with latency added to every fsync and every link. */
    LATENCY,
    /** Ensembles that the user runs. */
    REMOTE;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
