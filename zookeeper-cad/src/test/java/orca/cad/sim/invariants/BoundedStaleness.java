package orca.cad.sim.invariants;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import orca.cad.Zxids;
import orca.cad.sim.Answer;
import orca.cad.sim.Client;
import orca.cad.sim.Server;
import orca.cad.sim.SimulatedCluster;

/** A server that calls itself fresh within a bound is past every write acknowledged longer ago, in true time. */
public final class BoundedStaleness implements Invariant {
    private static final List<Duration> BOUNDS = List.of(Duration.ZERO, Duration.ofMillis(30), Duration.ofMillis(400));

    private final SimulatedCluster cluster;
    /** The highest index that had been acknowledged by each moment. */
    private final NavigableMap<Duration, Long> acknowledged = new TreeMap<>();

    BoundedStaleness(SimulatedCluster cluster) {
        this.cluster = cluster;
    }

    @Override
    public void answered(Client client, Answer answer) {
        if (answer instanceof Answer.Reply reply && reply.call().kind.writes()
                && (acknowledged.isEmpty() || reply.entry().index() > acknowledged.lastEntry().getValue())) {
            acknowledged.put(cluster.now(), reply.entry().index());
        }
    }

    @Override
    public void turnEnded(Server server) {
        for (Duration bound : BOUNDS) {
            if (server.hasReplica() && server.replica().isFresh(bound.toNanos(), server.nowNanos())) {
                Map.Entry<Duration, Long> due = acknowledged.lowerEntry(cluster.now().minus(bound));
                if (due != null && server.replica().appliedIndex() < due.getValue()) {
                    throw new Violation(this, server + " claims to be within " + bound + " without "
                            + Zxids.hex(due.getValue()) + ", which was acknowledged at " + due.getKey());
                }
                return;
            }
        }
    }
}
