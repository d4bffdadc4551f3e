package orca.compare;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import orca.faults.ensemble.EnsembleException;
import orca.load.LoadException;
import org.jspecify.annotations.Nullable;

/**
 * The trials that are up at one time. They take turns, and all but the one whose turn it is are frozen. One that fails
 * is reported, and costs no other its results.
 */
public final class Field implements AutoCloseable {
    /** Short, so that figures that are compared were measured close in time; but each thaw takes time too. */
    private static final Duration TURN = Duration.ofSeconds(10);

    private final List<Trial> trials = new ArrayList<>();
    private final Consumer<String> problems;
    private @Nullable Trial awake;
    private int passes;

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
        freezeAllBut(trial);
        awake = trial;
        attempt(trial, label, first);
    }

    /** Gives each trial that is left one turn, with this step. */
    public void pass(Step step) throws InterruptedException {
        for (Trial trial : inTurn(trials, passes++)) {
            if (trials.contains(trial)) {
                attempt(trial, trial.contender().title(), step);
            }
        }
    }

    /** Runs a step for each item on each trial, in turns of a few items. */
    public <T> void round(List<T> items, Duration each, Function<T, Step> steps) throws InterruptedException {
        int perTurn = (int) Math.max(1, TURN.dividedBy(each));
        for (int first = 0; first < items.size(); first += perTurn) {
            List<T> turn = items.subList(first, Math.min(items.size(), first + perTurn));
            pass(trial -> {
                for (T item : turn) {
                    steps.apply(item).run(trial);
                }
            });
        }
    }

    @Override
    public void close() {
        trials.forEach(Trial::close);
    }

    private void attempt(Trial trial, String label, Step step) throws InterruptedException {
        freezeAllBut(trial);
        try {
            if (awake == null) {
                awake = trial;
                trial.thaw();
            }
            step.run(trial);
        } catch (LoadException | EnsembleException e) {
            abandon(trial, label, e);
        }
    }

    private void freezeAllBut(Trial next) {
        Trial last = awake;
        if (last != null && !last.equals(next)) {
            awake = null;
            try {
                last.freeze();
            } catch (EnsembleException e) {
                abandon(last, last.contender().title(), e);
            }
        }
    }

    private void abandon(Trial trial, String label, RuntimeException cause) {
        problems.accept(label + ", was abandoned. " + cause.getMessage() + trial.deadServer()
                .filter(diagnosis -> !diagnosis.equals(cause.getMessage())).map(text -> "\n" + text).orElse(""));
        trials.remove(trial);
        awake = null;
        trial.close();
    }
}
