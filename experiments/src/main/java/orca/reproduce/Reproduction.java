package orca.reproduce;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import orca.faults.ensemble.EnsembleException;
import orca.faults.ensemble.ExitHook;
import orca.load.LoadException;
import orca.reproduce.measure.Apparatus;
import orca.reproduce.measure.Bench;
import orca.reproduce.measure.Blackout;
import orca.reproduce.measure.DacianLoads;
import orca.reproduce.measure.Sequences;
import orca.reproduce.model.Origin;
import orca.reproduce.model.Reading;
import orca.reproduce.model.Setting;
import orca.reproduce.model.Slot;
import orca.reproduce.report.Report;
import orca.text.Text;
import org.apache.zookeeper.KeeperException;

/** Measures what a request still lacks. A step that fails is noted, and costs no other its readings. */
public final class Reproduction implements Apparatus.Sink {
    private final Request request;
    private final Notebook notebook;
    private final Consumer<String> progress;
    private final Bench bench;
    private final Blackout blackout;
    private final List<List<Slot>> steps;
    private final Forecast forecast;
    private final long startNanos = System.nanoTime();
    /** What the step in progress has yet to record. */
    private final Set<Slot> pending = ConcurrentHashMap.newKeySet();

    /** The report, and how many steps of this invocation failed. */
    public record Outcome(Report report, int failures) {}

    /**
     * Starts nothing yet.
     *
     * @param progress is told of everything before it is saved. It must not return once the JVM is exiting, when
     *     servers die for no fault of theirs
     */
    public Reproduction(Request request, Notebook notebook, Consumer<String> progress) {
        this.request = request;
        this.notebook = notebook;
        this.progress = progress;
        steps = request.steps(notebook.done());
        bench = new Bench(request.method(), request.remotes(), steps);
        blackout = new Blackout(request.method());
        forecast = new Forecast(steps.stream().map(step -> timeFor(step).plus(timeToStart(step.get(0))))
                .reduce(Duration.ZERO, Duration::plus));
    }

    public Outcome run() throws IOException, InterruptedException {
        int left = steps.stream().mapToInt(List::size).sum();
        int asked = request.steps(Set.of()).stream().mapToInt(List::size).sum();
        progress.accept(Text.format("%s to make, %,d made earlier.", Text.count(left, "measurement"), asked - left));
        notebook.update(state -> request.experiments().forEach(each -> state.experiments().add(each.name())));
        if (left > 0) {
            var remotes = new TreeMap<String, String>();
            request.remotes().forEach((system, servers) -> remotes.put(system.toString(), String.join(",", servers)));
            Origin origin = Origin.current(remotes);
            notebook.update(state -> state.origins().add(origin));
        }
        int failures = 0;
        var lastWord = new ExitHook(notebook::publish);
        try (lastWord; bench) {
            for (int number = 1; number <= steps.size(); number++) {
                failures += attempt(number, steps.get(number - 1)) ? 0 : 1;
                notebook.publish();
            }
        }
        return new Outcome(notebook.publish(), failures);
    }

    @Override
    public void record(Slot slot, Map<String, Double> values, String summary) {
        pending.remove(slot);
        forecast.finished(apparatus(slot).timeFor(slot));
        progress.accept("  " + summary + (slot.cell().setting() == Setting.SEQUENCE ? "; " + remaining() : ""));
        notebook.update(state -> state.readings().add(new Reading(slot, new TreeMap<>(values))));
    }

    @Override
    public Path keep(Slot slot, Path history) throws IOException {
        progress.accept("  keeping a history");
        return notebook.keep(slot, history);
    }

    private boolean attempt(int number, List<Slot> step) throws InterruptedException {
        Slot first = step.get(0);
        Setting setting = first.cell().setting().ensemble();
        String label = Text.format("%s, %s, profile %s%s", first.cell().system(),
                setting == Setting.LEADER ? "loads" : setting, first.profile(),
                setting == Setting.SEQUENCE ? "" : ", run " + first.run());
        progress.accept(Text.format("Step %d of %d: %s; %s", number, steps.size(), label, remaining()));
        pending.addAll(step);
        try {
            apparatus(first).measure(step, this);
            return true;
        } catch (LoadException | EnsembleException | IOException | KeeperException e) {
            String cause = e instanceof RuntimeException ? e.getMessage() : e.toString();
            progress.accept("  failed: " + cause);
            notebook.update(state -> state.problems().add(label + ": " + cause));
            return false;
        } finally {
            forecast.finished(timeToStart(first));
            forecast.skipped(timeFor(pending));
            pending.clear();
        }
    }

    private String remaining() {
        return "about " + forecast.remainingAfter(Duration.ofNanos(System.nanoTime() - startNanos)) + " left";
    }

    private Duration timeFor(Collection<Slot> slots) {
        return slots.stream().map(slot -> apparatus(slot).timeFor(slot)).reduce(Duration.ZERO, Duration::plus);
    }

    private Duration timeToStart(Slot first) {
        return apparatus(first).timeToStart(first);
    }

    private Apparatus apparatus(Slot slot) {
        return switch (slot.cell().setting()) {
            case LEADER, SPREAD, APPLICATION, BESIDE_STOCK, SITES -> bench;
            case SEQUENCE -> new Sequences(request.method().seed());
            case POWER_CUT -> blackout;
            case DACIAN_LOOPBACK, DACIAN_SITES -> new DacianLoads(request.method().scale());
        };
    }
}
