package orca.reproduce.measure;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import orca.cad.Settings;
import orca.faults.ensemble.Role;
import orca.load.LoadException;
import orca.load.Operation;
import orca.load.Outcome;
import orca.load.Sessions;
import orca.load.Tally;
import orca.reproduce.model.Cell;
import orca.reproduce.model.Metrics;
import orca.reproduce.model.Setting;
import org.jspecify.annotations.Nullable;

/** The clients of one cell after another, each at the server where its cell wants it. */
final class Seats implements AutoCloseable {
    private static final Duration LEASE_PATIENCE = Duration.ofSeconds(60);
    private static final long POLL_MILLIS = 50;
    private static final int PINGS = 9;

    private final Deployment deployment;
    private final String leader;
    private final Map<String, Double> roundTrips = new HashMap<>();
    private List<String> routes = List.of();
    private @Nullable Sessions sessions;

    Seats(Deployment deployment) {
        this.deployment = deployment;
        leader = Survey.of(deployment.servers()).leader();
    }

    /** Session {@code i} is at place {@code i} modulo {@link #places}. The last place is the leader's. */
    Sessions take(Cell cell) throws InterruptedException {
        List<String> wanted = routes(cell);
        int count = cell.setting() == Setting.APPLICATION ? cell.clients() * wanted.size() : cell.clients();
        if (sessions == null || sessions.size() != count || !routes.equals(wanted)) {
            close();
            routes = wanted;
            sessions = Sessions.open(routes, count);
            roundTrips.put(Metrics.CLIENT_ROUND_TRIP, ping(sessions, (session, done) -> session.exists("/zookeeper",
                    false, (code, path, context, stat) -> done.accept(Outcome.of(code)), null)));
            if (cell.setting() == Setting.SITES) {
                timePeers();
            }
        }
        return sessions;
    }

    int places() {
        return routes.size();
    }

    /** As they were when the sessions were opened, with the ensemble idle. */
    Map<String, Double> roundTrips() {
        return roundTrips;
    }

    /** Fails after an election, which would spoil a figure, and turn the sites around. */
    Survey survey() {
        Survey survey = Survey.of(deployment.servers());
        if (!survey.leader().equals(leader)) {
            throw new LoadException("The leader changed from " + leader + " to " + survey.leader());
        }
        return survey;
    }

    @Override
    public void close() {
        if (sessions != null) {
            sessions.close();
            sessions = null;
        }
    }

    private List<String> routes(Cell cell) throws InterruptedException {
        List<String> readers = awaitReaders(cell.system().settings());
        if (cell.setting() == Setting.LEADER
                || (cell.setting() == Setting.BESIDE_STOCK && cell.system().readsAtLeader())) {
            return List.of(deployment.route(leader, false));
        }
        boolean travel = cell.setting() == Setting.SITES && cell.system().readsAtLeader();
        return readers.stream().map(server -> travel
                ? deployment.route(leader, !server.equals(leader)) : deployment.route(server, false)).toList();
    }

    /** The active set, once it is full; or every server, where there are no leases. */
    private List<String> awaitReaders(Settings settings) throws InterruptedException {
        if (!settings.mode().grantsLeases()) {
            return survey().those(mntr -> true);
        }
        int expected = Math.min(settings.activeSet(), deployment.servers().size());
        long deadlineNanos = System.nanoTime() + LEASE_PATIENCE.toNanos();
        while (true) {
            List<String> holders = survey().those(Survey::holdsLease);
            if (holders.size() == expected) {
                return holders;
            }
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new LoadException("Only " + holders + " hold leases, not " + expected + " servers");
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    private void timePeers() throws InterruptedException {
        try (var atFollower = Sessions.open(survey().those(mntr -> mntr.role() == Role.FOLLOWER), 1)) {
            roundTrips.put(Metrics.PEER_ROUND_TRIP, ping(atFollower, (session, done) ->
                    session.sync("/", (code, path, context) -> done.accept(Outcome.of(code)), null)));
        }
    }

    /** The median of a call on the first session, in milliseconds. */
    private static double ping(Sessions sessions, Operation call) throws InterruptedException {
        var tally = new Tally();
        for (int sent = 0; sent < PINGS; sent++) {
            sessions.repeat("Timing a round trip", 1, 1, number -> tally.timing(call));
        }
        return tally.percentileMicros(50) / 1e3;
    }
}
