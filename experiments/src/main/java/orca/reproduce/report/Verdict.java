package orca.reproduce.report;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How a claim fared. */
public enum Verdict {
    REPRODUCED,
    /** A gain in every run, but less than the published one. */
    SMALLER_GAIN,
    NOT_REPRODUCED,
    /** Nothing was seen, in fewer tries than it takes for that to mean much. */
    TOO_FEW_RUNS,
    /** One of ORCA's modes did what it promises never to do. */
    PROMISE_BROKEN,
    NOT_MEASURED;

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
