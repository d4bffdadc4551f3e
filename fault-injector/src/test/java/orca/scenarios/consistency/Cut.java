package orca.scenarios.consistency;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;

/**
 * A leader, some learners with it, and no quorum, after each route's secret was written. Every route has its witness
 * at one server.
 */
final class Cut implements AutoCloseable {
    private record Trial(Route route, Session witness, String path) {}

    /** The last transaction before the cut. */
    final long durableIndex;
    /** Connected before the cut, and not used since. */
    final Session bystander;

    private final Ensemble ensemble;
    private final Session writer;
    private final List<Trial> trials = new ArrayList<>();
    private final Map<String, CompletableFuture<Boolean>> answers = new TreeMap<>();

    /** The first server of the side is the leader. */
    Cut(Ensemble ensemble, List<Server> side, Server vantage, List<Route> routes) throws Exception {
        this.ensemble = ensemble;
        Server leader = side.get(0);
        writer = Session.open(leader);
        bystander = Session.open(vantage);
        for (Route route : routes) {
            Trial trial = new Trial(route, Session.open(vantage), "/" + vantage.id() + "-" + trials.size());
            trials.add(trial);
            trial.witness.add(trial.path);
            trial.witness.add(trial.path + "/child");
            route.prepare().run(trial.witness, trial.path);
        }
        durableIndex = Scenarios.appliedIndex(leader);
        Scenarios.eventually().until(() -> Scenarios.durableIndex(vantage) >= durableIndex);

        ensemble.links().partition(side);
        List<Trial> withSecrets = trials.stream().filter(trial -> trial.route.secret() != null).toList();
        withSecrets.forEach(trial -> Scenarios.inBackground(() -> {
            trial.route.secret().run(writer, trial.path);
            return null;
        }));
        Scenarios.eventually().until(() -> Scenarios.appliedIndex(vantage) >= durableIndex + withSecrets.size());
        trials.forEach(trial -> answers.put(trial.route.name(),
                Scenarios.inBackground(() -> trial.route.probe().shows(trial.witness, trial.path))));
        assertThat(answers).as("routes with distinct names").hasSameSizeAs(routes);
    }

    /** Those of these routes whose outcome so far is another, each with its outcome. */
    Map<String, String> otherThan(String outcome, List<Route> routes) {
        Map<String, String> outcomes = new TreeMap<>();
        routes.forEach(route -> outcomes.put(route.name(), answers.get(route.name())
                .handle((shown, error) -> error != null ? error.toString() : shown ? "revealed" : "answered without it")
                .getNow("held")));
        outcomes.values().removeIf(outcome::equals);
        return outcomes;
    }

    void heal() {
        ensemble.links().heal();
    }

    @Override
    public void close() {
        heal();
        writer.close();
        bystander.close();
        trials.forEach(trial -> trial.witness.close());
    }
}
