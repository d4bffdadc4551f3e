package orca.cad.sim.invariants;

import java.util.concurrent.CompletableFuture;
import orca.cad.sim.Client;
import orca.cad.sim.Server;
import orca.cad.sim.SimulatedCluster;

/** Once the faults have stopped, every server comes to serve durable writes and fresh reads again. */
public final class ServiceReturns implements Invariant {
    /** A silent link, a failed election and a synchronization that hung each take one to be noticed. */
    private static final int SILENCES_TO_RECOVER = 3;

    private final SimulatedCluster cluster;

    ServiceReturns(SimulatedCluster cluster) {
        this.cluster = cluster;
    }

    @Override
    public void atRest() {
        cluster.runFor(cluster.silenceTime().multipliedBy(SILENCES_TO_RECOVER));
        if (!cluster.runUntil(cluster::isWhole, cluster.silenceTime())) {
            throw new Violation(this, "the servers do not come together under one serving leader");
        }
        for (Server server : cluster.servers()) {
            Client client = server.connect();
            client.writeConditionally("/probe", server.toString());
            CompletableFuture<String> read = client.read("/probe");
            if (!cluster.runUntil(read::isDone, cluster.silenceTime()) || read.isCompletedExceptionally()) {
                throw new Violation(this, server + " does not serve");
            }
        }
    }
}
