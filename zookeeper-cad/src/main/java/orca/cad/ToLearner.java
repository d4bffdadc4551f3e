package orca.cad;

/** What a leader sends to a follower or observer. */
public sealed interface ToLearner {

    /**
     * The entries through {@code lastIndex} that this learner has not had yet, which may be none. The host carries
     * them, and appends them to the learner's log before it delivers this message.
     *
     * @param wanted {@code DURABLE} starts a flush, {@code REPLICATED} asks only for an acknowledgement
     */
    record Proposal(long lastIndex, long durableIndex, long replicatedIndex, Level wanted) implements ToLearner {}

    /**
     * The leader's PING.
     *
     * @param sentAtNanos on the leader's clock
     * @param inContact whether the leader still hears a quorum
     */
    record Heartbeat(long sentAtNanos, long durableIndex, boolean inContact) implements ToLearner {}

    /**
     * A lease, usable once its holder has applied {@code durableIndex}.
     *
     * @param askedAtNanos when the holder asked, on its own clock: a late grant must not revive a removed member
     */
    record Grant(long askedAtNanos, long lengthNanos, long durableIndex) implements ToLearner {}

    /**
     * Answers a request for a lease, whether or not one is granted: no write beyond the index had been acknowledged
     * when the learner asked.
     */
    record Stamp(long askedAtNanos, long acknowledgedIndex) implements ToLearner {}

    /** Answers every barrier up to {@code id}: they pass once {@code lastIndex} is applied. */
    record BarrierReply(long id, long lastIndex) implements ToLearner {}
}
