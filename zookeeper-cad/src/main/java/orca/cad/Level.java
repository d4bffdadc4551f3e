package orca.cad;

/** How far a transaction has come. Each level implies those before it. */
public enum Level {
    /** Executed by the leader. */
    MEMORY,
    /** Applied by a quorum. */
    REPLICATED,
    /** Persisted by a quorum, and applied by every member of the active set. */
    DURABLE
}
