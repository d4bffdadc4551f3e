package orca.cad.sim;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import orca.cad.Settings;

/**
 * Zab's election and discovery as one step: a quorum of voters that are looking, and can reach the one with the
 * best history, accepts a new epoch from it. An old leader is not told. Synchronization follows over the links.
 */
final class Election {
    private static final Comparator<Server> BY_HISTORY = Comparator
            .<Server>comparingLong(server -> server.disk.currentEpoch)
            .thenComparingLong(server -> server.disk.lastIndex())
            .thenComparingInt(server -> -server.id());

    private final World world;
    private final List<Server> servers;

    Election(World world, List<Server> servers) {
        this.world = world;
        this.servers = servers;
    }

    /** Gives a looking server a role, if it can have one. */
    void attempt(Server seeker) {
        List<Server> voters = servers.stream()
                .filter(server -> server.isLooking() && world.quorums.isVoter(server.id())).toList();
        reachable(voters, seeker).stream().max(BY_HISTORY).ifPresent(best -> elect(best,
                reachable(voters, best).stream().filter(voter -> BY_HISTORY.compare(voter, best) <= 0).toList()));
        if (seeker.isLooking()) {
            reachable(servers, seeker).stream()
                    .filter(server -> server.role instanceof Leading && !server.isPaused())
                    .map(server -> (Leading) server.role)
                    .filter(leader -> leader.epoch >= seeker.disk.acceptedEpoch)
                    .max(Comparator.comparingLong(leader -> leader.epoch))
                    .ifPresent(leader -> seeker.assume(new Learning(seeker, leader)));
        }
    }

    private void elect(Server winner, List<Server> voters) {
        if (!world.quorums.test().test(voters.stream().map(voter -> (long) voter.id()).collect(Collectors.toSet()))) {
            return;
        }
        long epoch = voters.stream().mapToLong(voter -> voter.disk.acceptedEpoch).max().orElseThrow() + 1;
        world.monitors.elected(winner, epoch, List.copyOf(winner.disk.log));
        winner.disk.acceptedEpoch = epoch;
        Leading leader = new Leading(winner, epoch, Settings.settle(voters.stream().map(Server::configured).toList()));
        winner.assume(leader);
        voters.stream().filter(voter -> voter != winner).forEach(voter -> voter.assume(new Learning(voter, leader)));
    }

    private List<Server> reachable(List<Server> among, Server from) {
        return among.stream().filter(server -> world.network.connects(from.id(), server.id())).toList();
    }
}
