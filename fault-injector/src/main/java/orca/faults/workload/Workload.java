package orca.faults.workload;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.faults.history.Recorder;

/** The clients of one round: a reader and a writer tied to each server, and others that roam. */
public final class Workload implements Clients {
    private static final int MIXERS = 3;
    private static final int WATCHERS = 2;
    private static final int LOCKERS = 3;
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(30);

    private final Ensemble ensemble;
    private final Recorder recorder;
    private final Duration pause;
    private final SplittableRandom seeds;
    private final List<Client> clients = new ArrayList<>();

    /** Each client pauses between steps for a random time, of which {@code pause} is the mean. */
    public Workload(Ensemble ensemble, Recorder recorder, Duration pause, long seed) {
        this.ensemble = ensemble;
        this.recorder = recorder;
        this.pause = pause;
        seeds = new SplittableRandom(seed);
        for (Server server : ensemble.servers()) {
            add("reader" + server.id(), List.of(server), habits -> habits::onlyRead);
            add("writer" + server.id(), List.of(server), habits -> habits::onlyWrite);
        }
        for (int i = 1; i <= MIXERS; i++) {
            add("mixer" + i, ensemble.servers(), habits -> habits::mix);
        }
        for (int i = 1; i <= WATCHERS; i++) {
            add("watcher" + i, ensemble.servers(), habits -> habits::watch);
        }
        for (int i = 1; i <= LOCKERS; i++) {
            add("locker" + i, ensemble.servers(), _ -> new Locker(recorder, seeds.split()));
        }
    }

    @Override
    public void start() throws IOException, InterruptedException {
        Tree.create(ensemble, recorder);
        clients.forEach(Client::start);
    }

    @Override
    public boolean enoughAreConnected() {
        return 2 * clients.stream().filter(Client::isConnected).count() >= clients.size();
    }

    /** A client that still gets no answer is recorded as a failure of service. */
    @Override
    public void stop() throws InterruptedException {
        clients.forEach(Client::askToStop);
        long deadlineNanos = System.nanoTime() + STOP_PATIENCE.toNanos();
        for (Client client : clients) {
            if (!client.awaitStop(deadlineNanos)) {
                client.fail("A request had no answer " + STOP_PATIENCE.toSeconds() + " s after the last fault.");
            }
        }
    }

    private void add(String name, List<Server> servers, Function<Habits, Habit> choice) {
        Habit habit = choice.apply(new Habits(name, seeds.split()));
        clients.add(new Client(name, habit, new Client.Manner(servers, pause, seeds.split()), recorder));
    }
}
