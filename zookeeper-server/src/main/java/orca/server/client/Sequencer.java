package orca.server.client;

import java.util.function.Consumer;
import orca.cad.Level;
import orca.server.wire.Write;
import org.apache.zookeeper.KeeperException.Code;
import org.jspecify.annotations.Nullable;

/** The way to the leader, which may be this server. No method calls back before it returns. */
public interface Sequencer {

    /**
     * What this server itself answers to a request that cannot go to the leader; null if it can.
     *
     * @param write null for a {@code sync}
     */
    default @Nullable Code refusal(@Nullable Write write) {
        return null;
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
