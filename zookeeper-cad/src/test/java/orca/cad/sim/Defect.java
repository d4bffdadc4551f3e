package orca.cad.sim;

/** A mistake that the simulated host makes on purpose, to show that the invariants notice. */
public enum Defect {
    /** A follower restamps each grant with the time of its arrival. */
    LEASE_TIMED_FROM_RECEIPT,
    /** A follower counts itself fresh as of when a stamp arrives. */
    STAMP_TIMED_FROM_RECEIPT,
    /** The leader stops waiting for a member as soon as its link closes. */
    REMOVAL_ON_SOCKET_CLOSE,
    /** A new leader opens its epoch without waiting for the old leases. */
    NO_WAIT_BY_NEW_LEADER,
    /** A follower reports entries as persisted when their flush begins. */
    ACK_BEFORE_FSYNC,
    /** A watch event leaves without waiting for the write that fired it. */
    UNGATED_WATCH_EVENT,
    /** A reconnecting client is never told that its write was lost. */
    UNCHECKED_RECONNECT,
    /** A reconnecting client's watches are set again without a look at what changed meanwhile. */
    WATCHES_RESET_BLINDLY
}
