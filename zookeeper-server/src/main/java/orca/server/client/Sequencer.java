package orca.server.client;

import java.util.function.Consumer;
import orca.cad.Level;
import orca.server.wire.Write;

/** The way to the leader, which may be this server. No method calls back before it returns. */
public interface Sequencer {

    /** Whether the leader can take the write. A stock one knows no container or TTL nodes. */
    default boolean understands(Write write) {
        return true;
    }

    /** Whether there is no leader, so that nothing may be submitted or resumed. */
    default boolean isReadOnly() {
        return false;
    }

    /**
     * Has a write ordered. Its outcome arrives as a transaction with the same session and xid.
     *
     * @param level what its acknowledgement will wait for if it succeeds
     */
    void submit(Write write, Level level);

    /** Moves a session to this server. The verdict is false if it has expired, or lost a write. */
    void resume(long sessionId, int timeoutMillis, long presentedZxid, Consumer<Boolean> verdict);
}
