package orca.client;

import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;

/**
 * A failure that ZooKeeper has no words for. Its {@link #code} is {@code UNIMPLEMENTED} for a level or a durability
 * that the ensemble cannot give, {@code OPERATIONTIMEOUT} when no server answered in time, {@code BADARGUMENTS} for a
 * token that the ensemble does not know, and {@code SESSIONEXPIRED} once the client is closed.
 */
public sealed class OrcaException extends KeeperException permits LostWriteException {
    private static final long serialVersionUID = 1L;

    private final String message;

    OrcaException(Code code, String message) {
        super(code);
        this.message = message;
    }

    @Override
    public String getMessage() {
        return message;
    }
}
