package orca.cad.sim.invariants;

import orca.cad.sim.Server;
import orca.cad.sim.SimulatedCluster;

/** At rest, every server has applied the leader's history. */
public final class IdenticalReplicas implements Invariant {
    private final SimulatedCluster cluster;

    IdenticalReplicas(SimulatedCluster cluster) {
        this.cluster = cluster;
    }

    @Override
    public void atRest() {
        cluster.runFor(SimulatedCluster.MOMENT.plusMillis(2L * cluster.leader().effective().flushMs()));
        for (Server server : cluster.servers()) {
            if (!server.applied().equals(cluster.leader().applied())) {
                throw new Violation(this, server + " differs from the leader");
            }
        }
    }
}
