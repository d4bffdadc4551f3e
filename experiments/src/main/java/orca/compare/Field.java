package orca.compare;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import orca.faults.ensemble.EnsembleException;
import orca.load.LoadException;

/** The trials that are up at one time, and take turns. One that fails is reported, and costs no other its results. */
public final class Field implements AutoCloseable {
    private final List<Trial> trials = new ArrayList<>();
    private final Consumer<String> problems;

    public interface Step {
        void run(Trial trial) throws InterruptedException;
    }

    public Field(Consumer<String> problems) {
        this.problems = problems;
    }

    /** Every second pass runs backwards, so that a machine that drifts favours nobody. */
    public static <T> List<T> inTurn(List<T> all, int pass) {
        var order = new ArrayList<>(all);
        if (pass % 2 == 1) {
            Collections.reverse(order);
        }
        return order;
    }

    /** Takes over the closing of a trial, and runs its first step. */
    public void enter(Trial trial, String label, Step first) throws InterruptedException {
        trials.add(trial);
        attempt(trial, label, first);
    }

    /** Runs a step on each trial that is left. */
    public void pass(int number, String label, Step step) throws InterruptedException {
        for (Trial trial : inTurn(trials, number)) {
            attempt(trial, trial.contender().title() + ", " + label, step);
        }
    }

    /** The CPU time of all other trials' servers. One of them that has died is left to fail in its own turn. */
    public Supplier<Duration> cpuBeside(Trial busy) {
        return () -> trials.stream().filter(trial -> !trial.equals(busy) && trial.deadServer().isEmpty())
                .map(Trial::serverCpu).reduce(Duration.ZERO, Duration::plus);
    }

    @Override
    public void close() {
        trials.forEach(Trial::close);
    }

    private void attempt(Trial trial, String label, Step step) throws InterruptedException {
        try {
            step.run(trial);
        } catch (LoadException | EnsembleException e) {
            problems.accept(label + ", was abandoned. " + e.getMessage() + trial.deadServer()
                    .filter(diagnosis -> !diagnosis.equals(e.getMessage())).map(text -> "\n" + text).orElse(""));
            trials.remove(trial);
            trial.close();
        }
    }
}
