package orca.cad;

/**
 * The host's own limits on time.
 *
 * @param maxHeartbeatNanos the longest gap between heartbeats, whatever the lease
 * @param silenceNanos how long a silent peer or a stuck durable-index is borne
 */
public record Timing(long maxHeartbeatNanos, long silenceNanos) {
    /** A deadline that never comes. */
    public static final long NEVER = Long.MAX_VALUE;

    /** How long after a grant its holder is surely past it, if clock rates differ by at most 20%. */
    public static long removalNanos(long leaseNanos) {
        return leaseNanos + leaseNanos / 4;
    }

    /** In {@code classic} a heartbeat renews no lease, and carries no durable-index that a commit has not. */
    long heartbeatNanos(Settings settings) {
        return settings.mode() == Mode.CLASSIC ? maxHeartbeatNanos
                : Math.min(settings.leaseNanos() / 4, maxHeartbeatNanos);
    }
}
