package orca.cad;

import java.util.List;

/**
 * What one server's output waits for. It follows the epoch's settings, but acknowledges no write earlier than
 * its own configuration allows.
 */
public record Policy(Settings epoch, Settings own) {

    /** The level that state must reach before a client may learn of it. */
    public Level revealLevel() {
        return epoch.mode() == Mode.WEAK ? Level.MEMORY : Level.DURABLE;
    }

    /** Whether any write can be acknowledged before it is durable. */
    public boolean acknowledgesEarly() {
        return epoch.mode().acknowledgesEarly() && own.mode().acknowledgesEarly();
    }

    /**
     * The level that a write must reach before it is acknowledged.
     *
     * @param blind whether its success tells the client nothing that a recipe could build on
     * @param paths what it writes
     */
    public Level writeLevel(boolean blind, List<String> paths) {
        if (!acknowledgesEarly() || !(blind || (epoch.mode() == Mode.WEAK && own.mode() == Mode.WEAK))) {
            return Level.DURABLE;
        }
        for (String path : paths) {
            if (epoch.isDurablePath(path) || own.isDurablePath(path)) {
                return Level.DURABLE;
            }
        }
        boolean sync = epoch.replication() == Replication.SYNC || own.replication() == Replication.SYNC;
        return sync ? Level.REPLICATED : Level.MEMORY;
    }
}
