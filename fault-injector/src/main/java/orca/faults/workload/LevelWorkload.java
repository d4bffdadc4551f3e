package orca.faults.workload;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import orca.cad.Mode;
import orca.client.Consistency;
import orca.client.OrcaClient;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.faults.history.Recorder;

/**
 * Users of {@code orca-client}. One for each level reads from all servers, one mostly writes, and one only
 * writes. Two more mix the levels, talk to one server at a time, and carry a token from each to the next.
 */
public final class LevelWorkload implements Clients {
    /** Three heartbeats of a run, so that a prompt follower can answer and a lagging one cannot. */
    private static final Consistency BOUNDED = Consistency.bounded(Duration.ofMillis(150));
    private static final List<Consistency> LEVELS = List.of(Consistency.ENSEMBLE, Consistency.LINEARIZABLE,
            Consistency.CAUSAL, Consistency.MONOTONIC, Consistency.READ_YOUR_WRITES, Consistency.EVENTUAL, BOUNDED);
    private static final int TRAVELLERS = 2;
    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    /** Fewer than there are nodes, so that paths have to share them. */
    private static final int VERSION_SLOTS = 5;

    private final Ensemble ensemble;
    private final User.Setting setting;
    private final List<Consistency> offered;
    private final SplittableRandom seeds;
    private final List<User> users = new ArrayList<>();
    private final List<OrcaClient> clients = new ArrayList<>();

    /**
     * Uses the levels that the ensemble offers.
     *
     * @param weakened whether each request is recorded at one level and made at the next weaker
     */
    public LevelWorkload(Ensemble ensemble, Map<String, String> config, Recorder recorder, Duration pause,
            boolean weakened, long seed) {
        this.ensemble = ensemble;
        boolean forceSync = !config.getOrDefault("forceSync", "yes").strip().equals("no");
        Mode mode = Mode.parse(config.getOrDefault("orca.mode", Mode.CLASSIC.key()));
        offered = LEVELS.stream().filter(level -> level.obstacleIn(mode, forceSync).isEmpty()).toList();
        setting = new User.Setting(recorder, pause, weakened, forceSync, new AtomicReference<>(Tree.ITEMS + "/none"));
        seeds = new SplittableRandom(seed);
    }

    @Override
    public void start() throws IOException, InterruptedException {
        Tree.create(ensemble, setting.recorder());
        for (Consistency level : offered) {
            // Its own writes would hide from a monotonic reader the stale servers that it is there to meet.
            add(level.toString(), List.of(ensemble.connectString()), List.of(level),
                    level.equals(Consistency.MONOTONIC) ? 1 : 30);
        }
        if (offered.contains(Consistency.CAUSAL)) {
            // Its last read is old, so that only its writes keep it from a stale server.
            add("poster", List.of(ensemble.connectString()), List.of(Consistency.CAUSAL), 85);
        }
        add("writer", List.of(ensemble.connectString()), offered, 100);
        for (int i = 1; i <= TRAVELLERS; i++) {
            add("traveller" + i, ensemble.servers().stream().map(Server::address).toList(), offered, 30);
        }
        users.forEach(User::start);
    }

    @Override
    public boolean enoughAreConnected() {
        return 2 * users.stream().filter(User::wasAnswered).count() >= users.size();
    }

    @Override
    public void stop() throws InterruptedException {
        users.forEach(User::askToStop);
        for (User user : users) {
            user.awaitStop(TIMEOUT.multipliedBy(15));
        }
        clients.forEach(OrcaClient::close);
    }

    private void add(String name, List<String> connectStrings, List<Consistency> levels, int writePercent)
            throws IOException, InterruptedException {
        var own = new ArrayList<OrcaClient>();
        for (String connectString : connectStrings) {
            own.add(connect(connectString));
        }
        users.add(new User(name, own, levels, writePercent, setting, seeds.split()));
    }

    /** The timeout that suits a call under faults can be too short to connect on a busy machine. */
    private OrcaClient connect(String connectString) throws IOException, InterruptedException {
        for (int triesLeft = 15; ; triesLeft--) {
            try {
                OrcaClient client = OrcaClient.builder(connectString).timeout(TIMEOUT).sessionTimeout(Session.TIMEOUT)
                        .versionSlots(VERSION_SLOTS).connect();
                clients.add(client);
                return client;
            } catch (IOException e) {
                if (triesLeft == 0) {
                    throw e;
                }
            }
        }
    }
}
