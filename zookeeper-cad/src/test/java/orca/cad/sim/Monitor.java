package orca.cad.sim;

import java.util.List;

/** Sees everything that happens in a simulation, and changes nothing. */
public interface Monitor {

    /** A quorum has accepted an epoch, which starts from this history. */
    default void elected(Server leader, long epoch, List<Entry> history) {}

    default void turnEnded(Server server) {}

    default void sent(int from, int to, Object message) {}

    default void invoked(Call call) {}

    /** An answer has reached its client. */
    default void answered(Client client, Answer answer) {}

    /** Something happened that matters only to a reader of the trace. */
    default void noted(String what) {}
}
