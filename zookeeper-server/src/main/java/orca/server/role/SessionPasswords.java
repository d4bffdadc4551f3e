package orca.server.role;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import orca.cad.EpochRecord;
import orca.cad.EpochRecord.Passwords;
import orca.server.storage.Tree;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * Makes and checks session passwords, as the epoch record in a tree says. Every client connects anew in each epoch, and
 * keeps the password of its last connect response, so an ensemble can change from one kind to the other.
 */
public final class SessionPasswords {
    private static final int PASSWORD_BYTES = 16;

    private final Supplier<Tree> trees;
    private final LongFunction<byte[]> derived;
    /** The epoch record's znode when it was last parsed; null if there was none. */
    private @Nullable Stat parsedAt;
    private EpochRecord record = EpochRecord.NONE;
    private byte @Nullable [] key;

    /**
     * Follows a server's tree.
     *
     * @param derived gives stock ZooKeeper's password for a session id
     */
    public SessionPasswords(Supplier<Tree> trees, LongFunction<byte[]> derived) {
        this.trees = trees;
        this.derived = derived;
    }

    public byte[] issue(long sessionId) {
        return refresh() == Passwords.DERIVED || key == null ? derived.apply(sessionId) : secret(key, sessionId);
    }

    public boolean accepts(long sessionId, byte @Nullable [] password) {
        Passwords kind = refresh();
        return (key != null && MessageDigest.isEqual(secret(key, sessionId), password))
                || (kind != Passwords.SECRET && MessageDigest.isEqual(derived.apply(sessionId), password));
    }

    /** Reads the record and the key again if their znode has changed, and returns the kind that is in force. */
    private Passwords refresh() {
        Tree tree = trees.get();
        Stat stat = EpochNode.stat(tree);
        if (!Objects.equals(stat, parsedAt)) {
            parsedAt = stat;
            record = EpochNode.read(tree);
            key = EpochNode.readKey(tree);
        }
        return record.passwordsAt(tree.lastProcessedZxid);
    }

    /** With an input of fixed length and half the output withheld, a keyed hash needs no HMAC around it. */
    private static byte[] secret(byte[] key, long sessionId) {
        try {
            MessageDigest hash = MessageDigest.getInstance("SHA-256");
            hash.update(key);
            return Arrays.copyOf(hash.digest(ByteBuffer.allocate(Long.BYTES).putLong(sessionId).array()),
                    PASSWORD_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
