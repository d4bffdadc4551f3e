package orca.cad.sim.invariants;

import orca.cad.Zxids;
import orca.cad.sim.Server;
import orca.cad.sim.SimulatedCluster;

/** A server that would answer a read by itself has applied every durable-index that any leader has published. */
public final class LeaseHoldersAreCurrent implements Invariant {
    private final SimulatedCluster cluster;
    private long publishedIndex;

    LeaseHoldersAreCurrent(SimulatedCluster cluster) {
        this.cluster = cluster;
    }

    @Override
    public void turnEnded(Server server) {
        if (server.hasReplica() && server.replica().durableIndex() > publishedIndex) {
            publishedIndex = server.replica().durableIndex();
            cluster.servers().forEach(this::check);
        } else {
            check(server);
        }
    }

    private void check(Server server) {
        if (server.hasReplica() && server.replica().appliedIndex() < publishedIndex
                && server.effective().mode().ordersReads() && server.mayRead()) {
            throw new Violation(this, server + " would read at " + Zxids.hex(server.replica().appliedIndex())
                    + " although " + Zxids.hex(publishedIndex) + " is durable");
        }
    }
}
