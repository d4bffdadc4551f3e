package orca.cad;

/**
 * What a replica asks of its host. During an action the host may query the replica, and may call
 * {@link Replica#demand} and {@link Replica#requestBarrier}; any other event waits until the action returns.
 */
public interface Actions {

    /** Applies every appended entry up to the index, in order, before returning. */
    void apply(long index);

    /** Starts to persist all that is appended. The host reports the end with {@link Replica#persisted}. */
    void flush();

    /** Ends this role. The host discards the replica and all held output, and closes its links before it votes. */
    void stepDown(String reason);

    /** A leader's actions. */
    interface OfLeader extends Actions {
        void send(long learner, ToLearner message);

        /** Closes the link to a learner that the replica has already forgotten. */
        void drop(long learner, String reason);
    }

    /** A follower's or observer's actions. */
    interface OfLearner extends Actions {
        void send(ToLeader message);
    }
}
