package orca.cad;

import java.util.Locale;

/** When a write is acknowledged, and who may answer a read. */
public enum Mode {
    CLASSIC("acknowledged writes are never lost; a read may be stale, as in ZooKeeper"),
    STRONG("linearizable: acknowledged writes are never lost, and every read consults the leader"),
    WEAK("none across a crash: acknowledged writes may be lost, and reads may go back"),
    ORCA("no read, by any client, goes back; a crash may lose only writes that nobody has read"),
    LINEARIZABLE("linearizable: acknowledged writes are never lost, and reads are fresh on every server");

    private final String promise;

    Mode(String promise) {
        this.promise = promise;
    }

    /** Reads a mode's name, ignoring case and surrounding space. */
    public static Mode parse(String text) {
        return Settings.choice("orca.mode", text, values());
    }

    /** The name as written in a configuration file. */
    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** What clients may rely on, in one line. */
    public String promise() {
        return promise;
    }

    /** Whether a write may be acknowledged from memory. */
    public boolean acknowledgesEarly() {
        return this == WEAK || this == ORCA;
    }

    /** Whether a transaction is applied on arrival, rather than once it is committed. */
    public boolean appliesEarly() {
        return this == WEAK || grantsLeases();
    }

    /** Whether reads never go back, which takes a leader with authority and a lease or barrier elsewhere. */
    public boolean ordersReads() {
        return this == STRONG || grantsLeases();
    }

    public boolean grantsLeases() {
        return this == ORCA || this == LINEARIZABLE;
    }
}
