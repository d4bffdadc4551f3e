package orca.cad;

/** Whose memory must hold a write that is acknowledged early. */
public enum Replication {
    /** The leader's. */
    ASYNC,
    /** A quorum's. */
    SYNC
}
