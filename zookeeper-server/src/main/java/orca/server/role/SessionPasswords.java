package orca.server.role;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.function.LongFunction;
import orca.cad.EpochRecord.Passwords;
import orca.server.storage.Tree;
import org.jspecify.annotations.Nullable;

/**
 * Makes and checks session passwords, as the epoch record in a tree says. Every client connects anew in each epoch, and
 * keeps the password of its last connect response, so an ensemble can change from one kind to the other.
 */
public final class SessionPasswords {
    private static final int PASSWORD_BYTES = 16;

    private final Passwords kind;
    private final byte @Nullable [] key;
    private final LongFunction<byte[]> derived;

    /**
     * Reads the tree as it is now.
     *
     * @param derived gives stock ZooKeeper's password for a session id
     */
    public SessionPasswords(Tree tree, LongFunction<byte[]> derived) {
        kind = EpochNode.read(tree).passwordsAt(tree.lastProcessedZxid);
        key = EpochNode.readKey(tree);
        this.derived = derived;
    }

    public byte[] issue(long sessionId) {
        return kind == Passwords.DERIVED || key == null ? derived.apply(sessionId) : secret(key, sessionId);
    }

    public boolean accepts(long sessionId, byte @Nullable [] password) {
        return (key != null && MessageDigest.isEqual(secret(key, sessionId), password))
                || (kind != Passwords.SECRET && MessageDigest.isEqual(derived.apply(sessionId), password));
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
