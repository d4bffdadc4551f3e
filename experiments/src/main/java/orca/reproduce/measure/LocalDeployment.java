package orca.reproduce.measure;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import orca.compare.Trial;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.load.Sessions;
import orca.reproduce.model.Method;
import orca.reproduce.model.Profile;
import orca.reproduce.model.Setting;
import orca.reproduce.model.Slot;
import orca.wide.SlowDisks;

/** Fresh servers on this machine, under a profile, and perhaps at three sites. */
public final class LocalDeployment implements Deployment {
    public static final Duration SITE_ROUND_TRIP = Duration.ofMillis(35);
    private static final Duration ACROSS = SITE_ROUND_TRIP.dividedBy(2);

    private final Trial trial;
    private final Duration nearby;
    private final Map<Route, String> routes = new HashMap<>();

    private record Route(String server, Duration delay) {}

    private LocalDeployment(Trial trial, Duration nearby) {
        this.trial = trial;
        this.nearby = nearby;
    }

    static Deployment start(Method method, Slot slot) throws InterruptedException {
        boolean sites = slot.cell().setting() == Setting.SITES;
        Duration nearby = method.linkDelay(slot.profile());
        boolean proxied = sites || !nearby.isZero();
        var trial = new Trial(slot.cell().system().contender(), method.scale().servers(), method.scale().jvm(),
                proxied);
        try {
            if (slot.profile() == Profile.LATENCY) {
                new SlowDisks(trial.ensemble()).delayBy(method.fsyncDelayMillis());
            }
            trial.start(method.scale().servers());
            if (proxied) {
                List<Server> leaderLast = trial.servers();
                delayLinks(trial.ensemble(), (from, to) ->
                        sites && site(from, leaderLast) != site(to, leaderLast) ? ACROSS : nearby);
            }
            return new LocalDeployment(trial, nearby);
        } catch (RuntimeException | InterruptedException failure) {
            trial.close();
            throw failure;
        }
    }

    static void delayLinks(Ensemble ensemble, BiFunction<Server, Server, Duration> oneWay) {
        for (Server from : ensemble.servers()) {
            ensemble.servers().stream().filter(to -> !to.equals(from))
                    .forEach(to -> ensemble.links().delay(from, to, oneWay.apply(from, to)));
        }
    }

    /** The leader has a site to itself, and the followers share the other two. */
    private static int site(Server server, List<Server> leaderLast) {
        int index = leaderLast.indexOf(server);
        return index == leaderLast.size() - 1 ? 2 : index % 2;
    }

    @Override
    public List<String> servers() {
        return trial.ensemble().servers().stream().map(Server::address).toList();
    }

    @Override
    public String route(String server, boolean fromAfar) {
        Duration delay = fromAfar ? ACROSS : nearby;
        return delay.isZero() ? server : routes.computeIfAbsent(new Route(server, delay), route ->
                trial.ensemble().links().distantAddress(trial.ensemble().server(servers().indexOf(server) + 1), delay));
    }

    @Override
    public Optional<Duration> cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().map(clients ->
                trial.ensemble().servers().stream().map(Server::cpuTime).reduce(clients, Duration::plus));
    }

    @Override
    public String root() {
        return "";
    }

    @Override
    public Sessions control() {
        return trial.sessions();
    }

    @Override
    public void tidy() throws InterruptedException {
        trial.tidy();
    }

    @Override
    public void freeze() {
        trial.freeze();
    }

    @Override
    public void thaw() throws InterruptedException {
        trial.thaw();
    }

    @Override
    public void close() {
        trial.close();
    }
}
