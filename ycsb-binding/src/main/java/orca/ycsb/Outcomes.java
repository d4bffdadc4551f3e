package orca.ycsb;

import org.apache.zookeeper.KeeperException.Code;
import site.ycsb.Status;

/** ZooKeeper's result codes as YCSB statuses. A failure keeps its name, so that YCSB counts each kind apart. */
public final class Outcomes {
    /** Final for a session: every later call on it fails at once. */
    public static final Status SESSION_EXPIRED = of(Code.SESSIONEXPIRED);

    static final Status INTERRUPTED = new Status("INTERRUPTED", "The thread was interrupted while it waited.");

    private Outcomes() {}

    static Status of(Code code) {
        return switch (code) {
            case OK -> Status.OK;
            case NONODE -> Status.NOT_FOUND;
            default -> new Status(code.name(), "ZooKeeper's error " + code.intValue());
        };
    }

    static Status of(int code) {
        return of(Code.get(code));
    }
}
