package orca.server.storage;

/** How ZooKeeper 3.9 stores container and TTL nodes: as values of {@code ephemeralOwner} that are no session. */
public final class Owners {
    public static final long CONTAINER = Long.MIN_VALUE;
    public static final long MAX_TTL_MILLIS = (1L << 40) - 1;
    private static final long TTL = 0xffL << 56;

    private Owners() {}

    public static long ofTtl(long millis) {
        return TTL | millis;
    }

    /** A TTL node's time to live, or 0 for any other node. */
    public static long ttlMillis(long owner) {
        return (owner & ~MAX_TTL_MILLIS) == TTL ? owner & MAX_TTL_MILLIS : 0;
    }

    /** Whether the node is a container or has a TTL. */
    public static boolean isSelfDeleting(long owner) {
        return owner == CONTAINER || ttlMillis(owner) != 0;
    }

    /** The session that owns an ephemeral node, or 0. This is what clients see. */
    public static long session(long owner) {
        return isSelfDeleting(owner) ? 0 : owner;
    }
}
