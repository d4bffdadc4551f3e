package orca.dacian;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import orca.client.Consistency;

/** What the clients do. Keys are uniform. */
public enum Load {
    EVENTUAL_0("gets, all linearizable", 0),
    EVENTUAL_25("gets, 25% eventual", 0),
    EVENTUAL_50("gets, 50% eventual", 0),
    EVENTUAL_75("gets, 75% eventual", 0),
    EVENTUAL_100("gets, all eventual", 0),
    READ_YOUR_WRITES("read-your-writes, half puts", 50),
    /** Not in the paper: the hardest case for read-your-writes. */
    READ_BACK("each put read back at once", 50),
    MIX_BASELINE("all linearizable, 10% puts", 10),
    SOCIAL_MIX("social-media mix, 10% puts", 10);

    /** The paper's grain of time. */
    private static final Consistency BOUNDED = Consistency.bounded(Duration.ofMillis(500));
    /** A tenth each. */
    private static final List<Consistency> MIX = List.of(Consistency.LINEARIZABLE, Consistency.CAUSAL,
            Consistency.CAUSAL, Consistency.MONOTONIC, Consistency.MONOTONIC, Consistency.READ_YOUR_WRITES,
            Consistency.EVENTUAL, BOUNDED, BOUNDED, BOUNDED);

    private final String title;
    private final int putPercent;

    Load(String title, int putPercent) {
        this.title = title;
        this.putPercent = putPercent;
    }

    public String title() {
        return title;
    }

    /** The all-linearizable load that it is compared with, if any. */
    public Optional<Load> baseline() {
        return switch (this) {
            case EVENTUAL_0, EVENTUAL_25, EVENTUAL_50, EVENTUAL_75, EVENTUAL_100 -> Optional.of(EVENTUAL_0);
            case MIX_BASELINE, SOCIAL_MIX -> Optional.of(MIX_BASELINE);
            case READ_YOUR_WRITES, READ_BACK -> Optional.empty();
        };
    }

    int putPercent() {
        return putPercent;
    }

    /** The level of a get, for a draw from 0 to 99. */
    Consistency level(int draw) {
        return switch (this) {
            case EVENTUAL_0, MIX_BASELINE -> Consistency.LINEARIZABLE;
            case EVENTUAL_25 -> draw < 25 ? Consistency.EVENTUAL : Consistency.LINEARIZABLE;
            case EVENTUAL_50 -> draw < 50 ? Consistency.EVENTUAL : Consistency.LINEARIZABLE;
            case EVENTUAL_75 -> draw < 75 ? Consistency.EVENTUAL : Consistency.LINEARIZABLE;
            case EVENTUAL_100 -> Consistency.EVENTUAL;
            case READ_YOUR_WRITES, READ_BACK -> Consistency.READ_YOUR_WRITES;
            case SOCIAL_MIX -> MIX.get(draw / 10);
        };
    }
}
