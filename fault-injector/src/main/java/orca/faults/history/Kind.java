package orca.faults.history;

/** What an {@link Operation} did. Registers start at version 0 with an empty value, and lists only grow. */
public enum Kind {
    /** {@code getData} of a register. A missing node reads as version -1. */
    READ,
    /** Unconditional {@code setData} of a value that is never written again. */
    WRITE,
    /** Versioned {@code setData}. Whatever the outcome, its version is the one that it tried to create. */
    CAS,
    /** {@code getChildren} of a list. Its version is the number of children, and its zxid the parent's pzxid. */
    LIST,
    /** Plain {@code create} of a list's child, whose name is the value. */
    ADD,
    /** Whether a node exists. A missing one reads as version -1, with a zxid by which it was missing. */
    EXISTS,
    /** Deletes a node that is never created again, from a list that nobody reads. */
    DELETE,
    /** A client's move to another {@code orca-client}, by a token. */
    TOKEN,
    SYNC,
    /** A watch fired. For a register, its version is the least that the register must have reached. */
    EVENT,
    /** The span for which a client was entitled to believe that it held the lock. */
    LOCK,
    /** A step of the lock recipe that ended in an error. */
    RECIPE,
    /** A fault, or its repair. */
    FAULT,
    /** A wait for the ensemble to serve with no fault in force, or a server's own failure. */
    SERVICE,
    /** One server's whole tree at the end, a node to an item. */
    DUMP;

    public boolean reads() {
        return this == READ || this == LIST;
    }

    public boolean writes() {
        return this == WRITE || this == CAS || this == ADD;
    }
}
