package orca.compare;

import static orca.text.Text.format;

import java.time.Duration;
import java.util.List;
import orca.load.ClosedLoop;
import orca.load.Load;
import orca.load.Records;
import orca.load.Tally;
import orca.load.Ycsb;
import orca.text.Text;

/** Runs a plan's YCSB loads on each of its contenders. */
public final class Comparison {
    /**
     * The warm-up goes round the loads more than once, so that code compiled for one has met the others. All passes but
     * the first follow a freeze: a lapsed lease would otherwise have the first round recompile much of a server.
     */
    private static final int WARM_UP_PASSES = 3;

    private final Plan plan;
    private final Progress progress;
    private final Results results;
    private final Records records;
    private final boolean together;
    private final int trials;
    private int started;

    private Comparison(Plan plan, Machine machine, Progress progress) {
        this.plan = plan;
        this.progress = progress;
        results = new Results(plan, machine);
        records = new Records("/ycsb", plan.records(), Plan.VALUE_BYTES);
        together = plan.keepsEnsemblesUp(machine);
        trials = plan.contenders().size() * (together ? 1 : plan.rounds());
    }

    public static Report run(Plan plan, Machine machine, Progress progress) throws InterruptedException {
        var comparison = new Comparison(plan, machine, progress);
        long seconds = plan.timeUnderLoad(machine).toSeconds();
        progress.say(format("Trials: %d. Time under load: %d min %d s, plus the servers' starts.",
                comparison.trials, seconds / 60, seconds % 60));
        comparison.runTrials();
        return comparison.results;
    }

    private void runTrials() throws InterruptedException {
        if (!plan.rehearsal().isZero()) {
            try (var field = new Field(this::report)) {
                enter(field, "Rehearsal to warm the client", Contender.CEILING);
                finishWarmUp(field);
            }
        }
        if (together) {
            runTogether(plan.contenders(), plan.rounds());
            return;
        }
        for (int round = 0; round < plan.rounds(); round++) {
            for (Contender contender : Field.inTurn(plan.contenders(), round)) {
                runTogether(List.of(contender), 1);
            }
        }
    }

    private void runTogether(List<Contender> contenders, int rounds) throws InterruptedException {
        try (var field = new Field(this::report)) {
            for (Contender contender : contenders) {
                enter(field, format("Trial %d of %d, %s", ++started, trials, contender.title()), contender);
            }
            finishWarmUp(field);
            for (int round = 0; round < rounds; round++) {
                if (rounds > 1) {
                    progress.say(format("Round %d of %d", round + 1, rounds));
                }
                field.round(plan.loads(), plan.duration(), load -> trial -> measure(trial, load));
            }
        }
    }

    private void enter(Field field, String label, Contender contender) throws InterruptedException {
        progress.say(label);
        field.enter(new Trial(contender, plan.servers(), plan.jvm()), label, trial -> {
            progress.say(format("  starting, and inserting %,d records", plan.records()));
            trial.start(plan.sessions());
            records.insertAll(trial.sessions());
            warmUpPass(trial);
        });
    }

    private void finishWarmUp(Field field) throws InterruptedException {
        for (int pass = 1; pass < WARM_UP_PASSES && !plan.warmUp().isZero(); pass++) {
            field.pass(this::warmUpPass);
        }
    }

    private void warmUpPass(Trial trial) throws InterruptedException {
        Duration length = plan.warmUpOf(trial.contender()).dividedBy(WARM_UP_PASSES);
        if (!length.isZero()) {
            progress.say(format("  warming up %s for %s s", trial.contender().name(), Text.seconds(length)));
            for (Load load : plan.loads()) {
                warmUp(trial, load, length.dividedBy(plan.loads().size()));
            }
        }
        trial.tidy();
    }

    private void warmUp(Trial trial, Load load, Duration length) throws InterruptedException {
        var ycsb = new Ycsb(load.workload(), records);
        Tally tally = ClosedLoop.run(trial.sessions(), ycsb, load.inFlight(), length);
        if (!tally.errors().isEmpty()) {
            report(trial.contender().title() + " had errors while warming up on " + load + ": " + tally.errors());
        }
        ycsb.deleteInserts(trial.sessions());
        trial.purge();
    }

    private void measure(Trial trial, Load load) throws InterruptedException {
        var ycsb = new Ycsb(load.workload(), records);
        Figures figures = trial.measure(() -> ClosedLoop.run(trial.sessions(), ycsb, load.inFlight(), plan.duration()));
        results.add(trial.contender(), load, figures);
        progress.say(format("  %-6s %-14s %,9.0f ops/s, CPU per op %.0f us on servers and %.0f us on the client%s",
                load, trial.contender().name(), figures.opsPerSecond(), figures.serverCpuMicrosPerOp(),
                figures.clientCpuMicrosPerOp(), figures.errors().isEmpty() ? "" : ", errors " + figures.errors()));
        progress.save(results);
        ycsb.deleteInserts(trial.sessions());
        trial.tidy();
    }

    private void report(String problem) {
        progress.say("  " + problem);
        results.addProblem(problem);
        progress.save(results);
    }
}
