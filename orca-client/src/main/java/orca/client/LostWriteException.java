package orca.client;

import orca.cad.Zxids;
import org.apache.zookeeper.KeeperException.Code;

/**
 * A write of this client was acknowledged from memory, and a crash has lost it or may have. The call that fails with
 * this had no effect. See {@link OrcaClient#acceptLostWrites}.
 */
public final class LostWriteException extends OrcaException {
    private static final long serialVersionUID = 1L;

    private final long survivedThrough;

    LostWriteException(long version, long survivedThrough, boolean certain) {
        super(Code.DATAINCONSISTENCY, "This client's write " + Zxids.hex(version) + " was acknowledged from memory, "
                + (certain ? "and lost in a failover" : "and the ensemble no longer knows whether it survived")
                + ". Call acceptLostWrites() to go on");
        this.survivedThrough = survivedThrough;
    }

    /** This client's writes up to this {@link WriteResult#version version} were kept. Later ones may be gone. */
    public long survivedThrough() {
        return survivedThrough;
    }
}
