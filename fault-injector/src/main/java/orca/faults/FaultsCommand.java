package orca.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import orca.faults.check.Promise;
import orca.faults.ensemble.Distribution;
import orca.faults.inject.Fault;
import orca.faults.machine.PowerCuts;
import orca.faults.run.Plan;
import orca.faults.run.Round;
import orca.faults.run.Run;
import orca.faults.run.Tally;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code orca faults}. */
@Command(name = "faults", sortOptions = false, subcommands = MeasureCommand.class,
        description = "Injects faults into real servers while clients run, and checks each promise on their history.",
        footer = "%nExit status: 0 if every promise held, 1 if one was broken, 2 if the run could not be made.")
public final class FaultsCommand implements Callable<Integer> {
    private static final String KEEP_GOING = "Go on after a round that breaks a promise.";

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Option(names = "--mode", paramLabel = "MODE", description = "${COMPLETION-CANDIDATES}. Default: orca.")
    private @Nullable Promise mode;

    @Option(names = "--stock", paramLabel = "VERSION", description = "Run stock ZooKeeper instead: 3.4.14 or 3.9.6.")
    private @Nullable String stock;

    @Option(names = "--hold-to", paramLabel = "MODE", description = "Bind the servers to another mode's promises.")
    private @Nullable Promise holdTo;

    @Option(names = "--levels", description = "Use orca-client, and check each level that the mode offers.")
    private boolean levels;

    @Option(names = "--weaken", description = "As --levels, but make each request at the next weaker level.")
    private boolean weaken;

    @Mixin
    private final TestbedOptions testbed = new TestbedOptions();

    @Option(names = "--faults", paramLabel = "N", description = "How many to inject. Default: ${DEFAULT-VALUE}.")
    private int faults = 30;

    @Option(names = "--only", paramLabel = "KIND", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.")
    private @Nullable List<Fault> only;

    @Option(names = "--round", paramLabel = "N", description = "Faults per fresh ensemble. Default: ${DEFAULT-VALUE}.")
    private int faultsPerRound = 50;

    @Option(names = "--period", paramLabel = "MS", description = "Mean time after a fault. Default: ${DEFAULT-VALUE}.")
    private int periodMillis = 1_000;

    @Option(names = "--pause", paramLabel = "MS", description = "A client's mean pause. Default: ${DEFAULT-VALUE}.")
    private int pauseMillis = 20;

    @Option(names = "--seed", paramLabel = "N", description = "Default: random.")
    private long seed = ThreadLocalRandom.current().nextLong(1_000_000_000);

    @Option(names = "--out", paramLabel = "DIR", description = "A new directory. Default: target/faults/SEED.")
    private @Nullable Path out;

    @Option(names = "--keep-going", description = KEEP_GOING)
    private boolean keepGoing;

    @Override
    public Integer call() {
        return Errors.explained(spec, () -> {
            Plan plan = plan();
            plan.distribution().libraries(testbed.root());
            Path directory = out != null ? out : testbed.root().resolve("target/faults/" + seed).normalize();
            return play(Run.create(directory, plan), keepGoing);
        });
    }

    @Command(name = "resume", description = "Continues a run that was stopped, from the round that it was in.")
    int resume(@Parameters(paramLabel = "DIR", description = "The run's directory.") Path directory,
            @Option(names = "--keep-going", description = KEEP_GOING) boolean goOn) {
        return Errors.explained(spec, () -> play(Run.open(directory), goOn));
    }

    @Command(name = "check", description = "Checks the history of a kept round again, and rewrites its timeline.")
    int check(@Parameters(paramLabel = "DIR", description = "The round's directory.") Path directory,
            @Option(names = "--hold-to", paramLabel = "MODE", required = true,
                    description = "Whose promises bind: ${COMPLETION-CANDIDATES}.") Promise promise) {
        return Errors.explained(spec, () -> {
            var round = new Round(directory);
            if (!Files.isRegularFile(round.historyFile())) {
                throw new IllegalArgumentException(round.historyFile() + " does not exist.");
            }
            return report(round.check(promise, directory + ", held to the promises of " + promise + "."), promise);
        });
    }

    private Plan plan() throws IOException {
        Map<String, String> config = new TreeMap<>(testbed.config());
        Distribution distribution = distribution();
        Promise own = Promise.CLASSIC;
        if (distribution == Distribution.ORCA) {
            own = mode == null ? Promise.ORCA : mode;
            config.put("orca.mode", own.toString());
        }
        PowerCuts powerCuts = testbed.powerCuts();
        return new Plan(distribution, testbed.servers(), config, holdTo == null ? own : holdTo, powerCuts,
                only == null ? List.of(Fault.values()) : only, faults, faultsPerRound, periodMillis, pauseMillis, seed,
                levels || weaken, weaken);
    }

    private Distribution distribution() {
        if (stock == null) {
            return Distribution.ORCA;
        }
        if (mode != null) {
            throw new IllegalArgumentException("Stock ZooKeeper has no --mode. To choose its promises, use --hold-to.");
        }
        return switch (stock) {
            case "3.4.14" -> Distribution.STOCK_3_4;
            case "3.9.6" -> Distribution.STOCK_3_9;
            default -> throw new IllegalArgumentException("--stock is 3.4.14 or 3.9.6, not " + stock);
        };
    }

    private int play(Run run, boolean goOn) throws IOException, InterruptedException {
        Plan plan = run.plan();
        say(plan.describe() + "\nPower cuts: " + plan.powerCuts().description() + "\nSeed " + plan.seed() + ", "
                + plan.faults() + " faults, in " + run.directory());
        return report(run.play(testbed.root(), goOn, this::say), plan.promise());
    }

    private int report(Tally tally, Promise promise) {
        boolean held = tally.broken(promise).isEmpty();
        say("\n" + tally.faultCount() + " faults " + tally.faults() + "\n" + tally.operations()
                + " reads and writes answered\n\n" + tally.table(promise) + "\n\n"
                + (held ? "Every promise of " + promise + " held." : "A promise of " + promise + " was broken."));
        return held ? 0 : 1;
    }

    private void say(String text) {
        spec.commandLine().getOut().println(text);
    }
}
