package orca.cad;

/** A leader's knowledge that no newer leader serves yet, from the heartbeats that a quorum has answered. */
final class Authority {
    private final QuorumMark answered;
    private final long leaseNanos;

    Authority(long self, Quorums quorums, long leaseNanos) {
        this.leaseNanos = leaseNanos;
        answered = new QuorumMark(quorums);
        answered.report(self, Timing.NEVER);
    }

    /** Counts from when the heartbeat was sent: the follower may have voted at any moment after it answered. */
    void heartbeatAnswered(long follower, long sentAtNanos) {
        answered.report(follower, sentAtNanos);
    }

    /** How long the authority lasts at least, which is at most a lease; zero or less without it. */
    long remainingNanos(long nowNanos) {
        return leaseNanos - ageNanos(nowNanos);
    }

    /** How old the newest heartbeat is that a quorum has answered. */
    long ageNanos(long nowNanos) {
        long sentAtNanos = answered.get();
        return sentAtNanos == QuorumMark.NONE ? Timing.NEVER : nowNanos - Math.min(sentAtNanos, nowNanos);
    }
}
