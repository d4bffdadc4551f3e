package orca.server.client;

import java.util.function.Consumer;
import orca.server.wire.Write;

/** The way to the leader, which may be this server. Neither method calls back before it returns. */
public interface Sequencer {

    /** Has a write ordered. Its outcome arrives as a transaction with the same session and xid. */
    void submit(Write write);

    /** Moves a session to this server. The verdict is false if it has expired, or lost a write. */
    void resume(long sessionId, int timeoutMillis, long presentedZxid, Consumer<Boolean> verdict);
}
