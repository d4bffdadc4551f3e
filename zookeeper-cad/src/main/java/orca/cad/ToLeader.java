package orca.cad;

/** What a follower or observer sends to its leader. */
public sealed interface ToLeader {

    /**
     * A cumulative acknowledgement, and what this learner's held output waits for.
     *
     * @param persistedIndex fsynced, not merely written
     */
    record Ack(long persistedIndex, long appliedIndex, long wantDurable, long wantReplicated) implements ToLeader {}

    /**
     * Answers a heartbeat, and asks for a lease.
     *
     * @param heartbeatSentAtNanos echoed from the heartbeat
     * @param askedAtNanos on the learner's clock
     */
    record HeartbeatReply(long heartbeatSentAtNanos, long askedAtNanos) implements ToLeader {}

    /** Asks for the leader's last index. */
    record BarrierRequest(long id) implements ToLeader {}
}
