package orca.wide;

import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.EnsembleException;
import orca.faults.ensemble.Server;
import orca.load.LoadException;
import orca.load.Records;
import orca.load.Sessions;

/** The time from the start of a killed server's process until it serves the whole tree. The page cache is warm. */
final class Restarts {
    private static final Pattern NODE_COUNT = Pattern.compile("Node count: (\\d+)");
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final long POLL_MILLIS = 20;

    private Restarts() {}

    /** A follower that has missed as many writes as there are standard records, and then a create. */
    static List<Reading> catchUp(Rig rig) throws InterruptedException {
        Records tree = rig.records();
        List<Server> servers = rig.trial().servers();
        List<String> others = servers.stream().skip(1).map(Server::address).toList();
        rig.trial().disconnect();
        servers.get(0).kill();
        try (var sessions = Sessions.open(others, WidePlan.SESSIONS)) {
            sessions.repeat("Writing", rig.plan().records(), tree.batch(), tree::update);
            sessions.repeat("Creating the last znode", 1, 1, number -> tree.create("/missed"));
            sessions.sync();
        }
        return restart(rig, servers.subList(0, 1), nodeCount(servers.get(1)), PATIENCE);
    }

    static List<Reading> startUp(Rig rig) throws InterruptedException {
        Ensemble ensemble = rig.trial().ensemble();
        long nodes = nodeCount(ensemble.server(1));
        rig.trial().disconnect();
        ensemble.killAll();
        return restart(rig, ensemble.servers(), nodes, PATIENCE);
    }

    static List<Reading> restart(Rig rig, List<Server> down, long nodes, Duration patience)
            throws InterruptedException {
        if (nodes <= rig.records().count()) {
            throw new LoadException("The servers report only " + nodes + " znodes");
        }
        rig.trial().writeBack();
        long startNanos = System.nanoTime();
        down.forEach(Server::start);
        for (Server server : down) {
            while (nodeCount(server) != nodes) {
                if (server.hasFailed() || System.nanoTime() - startNanos > patience.toNanos()) {
                    throw new EnsembleException("Waited in vain for " + nodes + " znodes; " + server.diagnosis());
                }
                Thread.sleep(POLL_MILLIS);
            }
        }
        double seconds = (System.nanoTime() - startNanos) / 1e9;
        rig.trial().connect(WidePlan.SESSIONS);
        return List.of(new Reading(Reading.Unit.SECONDS, seconds));
    }

    /** Zero unless it serves. From {@code srvr}, because 3.4.14's {@code mntr} walks the whole tree. */
    private static long nodeCount(Server server) {
        try {
            Matcher count = NODE_COUNT.matcher(server.fourLetterWord("srvr"));
            return count.find() ? Long.parseLong(count.group(1)) : 0;
        } catch (EnsembleException silent) {
            return 0;
        }
    }
}
