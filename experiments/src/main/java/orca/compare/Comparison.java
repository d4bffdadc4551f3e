package orca.compare;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import orca.faults.ensemble.EnsembleException;

/** Runs a plan's trials one after another. A trial that fails is reported, and costs no other its results. */
public final class Comparison {
    /** The warm-up goes round the loads more than once, so that code compiled for one has met the others. */
    private static final int WARM_UP_PASSES = 2;

    private final Plan plan;
    private final Consumer<String> progress;
    private final Results results;

    private Comparison(Plan plan, Consumer<String> progress) {
        this.plan = plan;
        this.progress = progress;
        results = new Results(plan);
    }

    /** Tells {@code progress} of each step before it starts any server, and of each measurement. */
    public static Results run(Plan plan, Consumer<String> progress) throws InterruptedException {
        var comparison = new Comparison(plan, progress);
        int trials = plan.rounds() * plan.contenders().size();
        long seconds = plan.timeUnderLoad().toSeconds();
        progress.accept(format("Trials: %d. Time under load: %d min %d s, plus the servers' starts.",
                trials, seconds / 60, seconds % 60));
        if (!plan.warmUp().isZero()) {
            Plan rehearsal = plan.rehearsal();
            comparison.runTrial("Rehearsal to warm the client", rehearsal, rehearsal.contenders().get(0));
        }
        int number = 0;
        for (Contender contender : order(plan.contenders(), plan.rounds())) {
            comparison.runTrial(format("Trial %d of %d, %s", ++number, trials, contender.title()), plan, contender);
        }
        return comparison.results;
    }

    /** Every second round runs backwards, so that a machine that drifts favours nobody. */
    static <T> List<T> order(List<T> contenders, int rounds) {
        var order = new ArrayList<T>();
        var round = new ArrayList<>(contenders);
        for (int count = 0; count < rounds; count++) {
            order.addAll(round);
            Collections.reverse(round);
        }
        return order;
    }

    private void runTrial(String label, Plan steps, Contender contender) throws InterruptedException {
        progress.accept(label);
        try (var trial = new Trial(steps, contender)) {
            try {
                progress.accept(format("  starting, and inserting %,d records", steps.records()));
                trial.start();
                warmUp(label, trial, steps.warmUp());
                if (!steps.duration().isZero()) {
                    measure(trial, contender);
                }
            } catch (TrialException | EnsembleException e) {
                String cause = e.getMessage() + trial.deadServer()
                        .filter(diagnosis -> !diagnosis.equals(e.getMessage())).map(text -> "\n" + text).orElse("");
                report(label + ", was abandoned. " + cause);
            }
        }
    }

    private void warmUp(String label, Trial trial, Duration length) throws InterruptedException {
        if (length.isZero()) {
            return;
        }
        progress.accept(format("  warming up for %d s", length.toSeconds()));
        int slices = WARM_UP_PASSES * plan.loads().size();
        for (int slice = 0; slice < slices; slice++) {
            Load load = plan.loads().get(slice % plan.loads().size());
            Figures figures = trial.run(load, length.dividedBy(slices));
            if (figures.errorCount() > 0) {
                report(label + ", had errors while warming up on " + load + ": " + figures.errors());
            }
        }
    }

    private void measure(Trial trial, Contender contender) throws InterruptedException {
        for (Load load : plan.loads()) {
            Figures figures = trial.run(load, plan.duration());
            results.add(contender, load, figures);
            progress.accept(format("  %-6s %,9.0f ops/s, CPU per op %.0f us on servers and %.0f us on the client%s",
                    load, figures.opsPerSecond(), figures.serverCpuMicrosPerOp(), figures.clientCpuMicrosPerOp(),
                    figures.errors().isEmpty() ? "" : ", errors " + figures.errors()));
        }
    }

    private void report(String problem) {
        results.addProblem(problem);
        progress.accept("  " + problem);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    static String format(String template, Object... arguments) {
        return String.format(Locale.ROOT, template, arguments);
    }
}
