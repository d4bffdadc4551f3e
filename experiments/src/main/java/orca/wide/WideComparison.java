package orca.wide;

import static java.util.stream.Collectors.joining;
import static orca.text.Text.format;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.function.Function;
import orca.compare.Contender;
import orca.compare.Field;
import orca.compare.Machine;
import orca.compare.Plan;
import orca.compare.Progress;
import orca.compare.Report;
import orca.compare.Trial;
import orca.faults.ensemble.EnsembleException;
import orca.load.ClosedLoop;
import orca.load.LoadException;
import orca.load.Records;
import orca.load.Ycsb;
import orca.text.Text;
import orca.wide.Case.Timing;
import orca.ycsb.StandardWorkload;

/** Runs the wide cases, one bench after another. A case that fails costs no other its figures. */
public final class WideComparison {
    /** The most calls in the time, for the compilers, before the load that is measured. */
    private static final int WARM_UP_IN_FLIGHT = 20;

    private final WidePlan plan;
    private final Machine machine;
    private final Progress progress;
    private final WideResults results;

    private WideComparison(WidePlan plan, Machine machine, Progress progress) {
        this.plan = plan;
        this.machine = machine;
        this.progress = progress;
        results = new WideResults(plan, machine);
    }

    public static Report run(WidePlan plan, Machine machine, Progress progress) throws InterruptedException {
        var comparison = new WideComparison(plan, machine, progress);
        for (Case each : plan.cases()) {
            for (Contender contender : plan.contenders()) {
                each.obstacle(contender).ifPresent(reason -> comparison.results.skip(each, contender, reason));
            }
        }
        progress.save(comparison.results);
        for (Bench bench : Bench.values()) {
            comparison.runOn(bench);
        }
        return comparison.results;
    }

    private void runOn(Bench bench) throws InterruptedException {
        // Backwards, so that it is ORCA whose warm-up shares the cores with the compiling of the client.
        List<Contender> contenders = Field.inTurn(plan.contenders(), 1).stream()
                .filter(contender -> !casesOf(contender, bench).isEmpty()).toList();
        if (contenders.isEmpty()) {
            return;
        }
        int znodes = bench.znodes(plan.records());
        Records records = znodes > 0 ? Trees.of(znodes) : new Records("/ycsb", plan.records(), Plan.VALUE_BYTES);
        if (contenders.size() == 1 || machine.hasRoomFor(contenders.size() * bench.footprintMegabytes(plan))) {
            runTogether(bench, contenders, records);
            return;
        }
        results.addNote("Memory was too short for all ensembles of " + bench.title()
                + ", so each system ran its rounds there before the next began.");
        for (Contender contender : contenders) {
            runTogether(bench, List.of(contender), records);
        }
    }

    private void runTogether(Bench bench, List<Contender> contenders, Records records) throws InterruptedException {
        var rigs = new HashMap<Trial, Rig>();
        Function<Trial, Rig> rigOf = trial -> rigs.computeIfAbsent(trial, key -> new Rig(key, bench, plan, records));
        try (var field = new Field(this::report)) {
            for (Contender contender : contenders) {
                String label = contender.title() + " on " + bench.title();
                progress.say(label + ": starting, and warming up for " + Text.seconds(bench.warmUp(plan)) + " s");
                field.enter(new Trial(contender, bench.servers(), bench.jvm(plan)), label, trial -> {
                    Rig rig = rigOf.apply(trial);
                    rig.start();
                    warmUp(rig, bench);
                    measure(rig, casesOn(bench, Timing.BEFORE_ROUNDS));
                });
            }
            if (!bench.warmUp(plan).isZero()) {
                field.pass(trial -> rehearse(rigOf.apply(trial), bench));
            }
            for (int round = 0; round < plan.rounds(); round++) {
                field.round(casesOn(bench, Timing.EACH_ROUND), plan.duration(),
                        each -> trial -> measure(rigOf.apply(trial), List.of(each)));
            }
            List<Case> last = casesOn(bench, Timing.AFTER_ROUNDS);
            if (!last.isEmpty()) {
                field.pass(trial -> measure(rigOf.apply(trial), last));
            }
        }
    }

    /** The cases with code of their own come first, so that what is compiled for A has already met them. */
    private void warmUp(Rig rig, Bench bench) throws InterruptedException {
        Duration quarter = bench.warmUp(plan).dividedBy(4);
        if (!quarter.isZero()) {
            List<Case> own = casesOf(rig.trial().contender(), bench).stream().filter(Case::warmsItself).toList();
            warmUpOn(rig, own, quarter);
            runA(rig, WARM_UP_IN_FLIGHT, quarter);
            warmUpOn(rig, own, quarter);
        }
        rig.trial().tidy();
    }

    /** The last quarter of the warm-up is a round that does not count, after a freeze like any other. */
    private void rehearse(Rig rig, Bench bench) throws InterruptedException {
        warmUpOn(rig, casesOf(rig.trial().contender(), bench).stream()
                .filter(each -> each.timing() == Timing.EACH_ROUND).toList(), bench.warmUp(plan).dividedBy(4));
        rig.trial().tidy();
    }

    private void warmUpOn(Rig rig, List<Case> own, Duration length) throws InterruptedException {
        if (own.isEmpty()) {
            runA(rig, WARM_UP_IN_FLIGHT, length);
        }
        for (Case each : own) {
            attempt(rig, each, length.dividedBy(own.size()));
        }
    }

    private static void runA(Rig rig, int inFlight, Duration length) throws InterruptedException {
        ClosedLoop.run(rig.sessions(), new Ycsb(StandardWorkload.A, rig.records()), inFlight, length)
                .requireNoErrors("Warming up");
    }

    private void measure(Rig rig, List<Case> cases) throws InterruptedException {
        Contender contender = rig.trial().contender();
        for (Case each : cases) {
            List<Reading> readings = results.isSkipped(each, contender) ? List.of()
                    : attempt(rig, each, plan.duration());
            if (!readings.isEmpty()) {
                results.add(each, contender, readings);
                progress.say(format("  %-15s %-13s %s", each.name(), contender.name(),
                        readings.stream().map(Reading::toString).collect(joining(", "))));
                progress.save(results);
            }
        }
    }

    /** Has no readings if the case failed. Throws if the ensemble is then of no further use. */
    private List<Reading> attempt(Rig rig, Case each, Duration duration) throws InterruptedException {
        List<Reading> readings = List.of();
        try {
            readings = each.probe().measure(rig, duration);
        } catch (LoadException | EnsembleException e) {
            report(rig.trial().contender().title() + " failed " + each.name() + ". " + e.getMessage());
        }
        rig.trial().tidy();
        return readings;
    }

    private List<Case> casesOn(Bench bench, Timing timing) {
        return plan.cases().stream().filter(each -> each.bench() == bench && each.timing() == timing).toList();
    }

    private List<Case> casesOf(Contender contender, Bench bench) {
        return plan.cases().stream().filter(each -> each.bench() == bench && !results.isSkipped(each, contender))
                .toList();
    }

    private void report(String problem) {
        progress.say("  " + problem);
        results.addProblem(problem);
        progress.save(results);
    }
}
