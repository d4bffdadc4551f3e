package orca.cad.sim.invariants;

import java.util.List;
import orca.cad.sim.Monitor;
import orca.cad.sim.SimulatedCluster;

/** A promise, checked as a simulation runs. It throws a {@link Violation} at the event that breaks it. */
public interface Invariant extends Monitor {

    static List<Invariant> all(SimulatedCluster cluster) {
        return List.of(
                new MonotonicReads(),
                new NothingReadIsLost(),
                new NothingPromisedIsLost(),
                new Linearizability(),
                new SessionOrder(),
                new OnlyLosersExpire(),
                new NoMissedWatch(),
                new LeaseHoldersAreCurrent(cluster),
                new BoundedStaleness(cluster),
                new DurableIndexIsOnAQuorum(cluster),
                new ServiceReturns(cluster),
                new IdenticalReplicas(cluster));
    }

    /** Called once, after every fault has been undone. It may run the cluster further. */
    default void atRest() {}
}
