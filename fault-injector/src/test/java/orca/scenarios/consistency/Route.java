package orca.scenarios.consistency;

import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.jspecify.annotations.Nullable;

/**
 * One way for a client to learn of a write. Each route has a session of its own, the witness, and a node of its own,
 * which starts with the data "old" and one child named "child".
 *
 * @param prepare done by the witness before the cut
 * @param secret one transaction, caused by another session during the cut; null if the probe is itself the write
 * @param probe blocks until the witness is answered, and says whether the answer shows the write
 */
record Route(String name, Step prepare, @Nullable Step secret, Probe probe) {
    static final Step NOTHING = (session, path) -> { };

    interface Step {
        void run(Session session, String path) throws Exception;
    }

    interface Probe {
        boolean shows(Session witness, String path) throws Exception;
    }

    static Route of(String name, Step secret, Probe probe) {
        return new Route(name, NOTHING, secret, probe);
    }

    /** A call whose success is the news. */
    static Route succeeding(String name, Step call) {
        return new Route(name, NOTHING, null, (witness, path) -> {
            call.run(witness, path);
            return true;
        });
    }

    /** A call that fails only because of the secret. */
    static Route failing(String name, Step secret, Code error, Step call) {
        return of(error + " from " + name, secret, (witness, path) -> {
            try {
                call.run(witness, path);
                return false;
            } catch (KeeperException e) {
                return e.code() == error;
            }
        });
    }
}
