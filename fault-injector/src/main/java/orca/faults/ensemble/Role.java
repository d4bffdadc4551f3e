package orca.faults.ensemble;

/** What a server says that it is doing. */
public enum Role {
    LEADER,
    FOLLOWER,
    OBSERVER,
    STANDALONE,
    /** Down, unreachable, or in an election. */
    NOT_SERVING;

    /** Whether this server orders the ensemble's writes. */
    public boolean leads() {
        return this == LEADER || this == STANDALONE;
    }
}
