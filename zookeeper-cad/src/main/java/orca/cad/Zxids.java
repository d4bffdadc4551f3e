package orca.cad;

/** Indexes are zxids: an epoch in the high 32 bits, and a counter that starts at 1 in the low ones. */
public final class Zxids {
    public static final long MAX_COUNTER = 0xffff_ffffL;

    private Zxids() {}

    public static long of(long epoch, long counter) {
        return (epoch << 32) | counter;
    }

    public static long epoch(long zxid) {
        return zxid >> 32;
    }

    public static long counter(long zxid) {
        return zxid & MAX_COUNTER;
    }

    /** Whether a history may hold {@code next} directly after {@code previous}. */
    public static boolean follows(long previous, long next) {
        return next == previous + 1 || (epoch(next) > epoch(previous) && counter(next) == 1);
    }

    public static String hex(long zxid) {
        return "0x" + Long.toHexString(zxid);
    }
}
