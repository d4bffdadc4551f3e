package orca.cad.sim.invariants;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import orca.cad.Zxids;
import orca.cad.sim.Server;
import orca.cad.sim.SimulatedCluster;

/** A leader's durable-index never decreases, and is on a quorum's disks from the moment it is published. */
public final class DurableIndexIsOnAQuorum implements Invariant {
    private final SimulatedCluster cluster;
    private final Map<Long, Long> publishedByEpoch = new HashMap<>();

    DurableIndexIsOnAQuorum(SimulatedCluster cluster) {
        this.cluster = cluster;
    }

    @Override
    public void turnEnded(Server server) {
        if (!server.leads()) {
            return;
        }
        long index = server.replica().durableIndex();
        long before = publishedByEpoch.getOrDefault(server.epoch(), 0L);
        if (index < before) {
            throw new Violation(this, server + " went from " + Zxids.hex(before) + " back to " + Zxids.hex(index));
        }
        if (index > before) {
            publishedByEpoch.put(server.epoch(), index);
            Set<Long> holders = cluster.quorums().voters().stream()
                    .filter(id -> cluster.node(id.intValue()).hasOnDisk(index)).collect(Collectors.toSet());
            if (!cluster.quorums().test().test(holders)) {
                throw new Violation(this, Zxids.hex(index) + " is called durable but is only on " + holders);
            }
        }
    }
}
