package orca.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import orca.faults.check.Promise;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.EnsembleBuilder;
import orca.faults.machine.Machines;
import orca.faults.machine.PowerCuts;
import orca.faults.measure.Recovery;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code orca faults measure}. */
@Command(name = "measure", sortOptions = false, description = {
    "Times the stall of reads when a follower dies, the outage when the leader dies, and the writes lost when all "
            + "power goes.",
    "It retries every 5 ms, so the times are the servers' own. The Java client adds a sleep of up to 1 s to each "
            + "reconnect."})
final class MeasureCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Option(names = "--mode", paramLabel = "MODE", description = "${COMPLETION-CANDIDATES}. Default: orca.")
    private Promise mode = Promise.ORCA;

    @Option(names = "--trials", paramLabel = "N", description = "Of each failure. Default: ${DEFAULT-VALUE}.")
    private int trials = 10;

    @Mixin
    private final TestbedOptions testbed = new TestbedOptions();

    private interface Trial<T> {
        T run() throws IOException, InterruptedException;
    }

    @Override
    public Integer call() {
        return Errors.explained(spec, () -> {
            if (trials < 1 || testbed.servers() < 3) {
                throw new IllegalArgumentException("Measuring needs at least 1 trial and 3 servers.");
            }
            PowerCuts powerCuts = testbed.powerCuts();
            EnsembleBuilder servers = Ensemble.builder().root(testbed.root()).voters(testbed.servers())
                    .config(testbed.config()).config("orca.mode", mode.toString());
            say("%s, %d servers, %d trials of each. Power cuts: %s".formatted(
                    mode, testbed.servers(), trials, powerCuts.description()));
            say("%-48s %8s %8s %8s".formatted("", "least", "median", "most"));
            measureCrashes(servers);
            measurePowerCuts(servers, powerCuts);
            return 0;
        });
    }

    private void measureCrashes(EnsembleBuilder servers) throws IOException, InterruptedException {
        try (Ensemble ensemble = servers.start()) {
            var recovery = new Recovery(ensemble);
            List<Recovery.Stall> stalls = repeat(recovery::killFollower);
            timeRow("follower dies: longest read of fresh data", stalls.stream().map(Recovery.Stall::fresh).toList());
            timeRow("follower dies: longest read of durable data",
                    stalls.stream().map(Recovery.Stall::durable).toList());
            timeRow("leader dies: until the next served write", repeat(recovery::killLeader));
        }
    }

    private void measurePowerCuts(EnsembleBuilder servers, PowerCuts powerCuts)
            throws IOException, InterruptedException {
        Path directory = Files.createTempDirectory("orca-measure-");
        // The stand-in copies a file at each fsync, so the log must not be padded to its usual 64 MB.
        servers.config(powerCuts == PowerCuts.TRACKED ? Map.of("preAllocSize", "64", "snapCount", "1000") : Map.of());
        try (var machines = new Machines(servers, directory, powerCuts)) {
            machines.ensemble().startAll();
            machines.ensemble().awaitServing();
            var recovery = new Recovery(machines.ensemble());
            List<Recovery.Loss> losses = repeat(() -> recovery.cutAllPower(machines));
            timeRow("all power goes: unread writes lost", losses.stream().map(Recovery.Loss::span).toList());
            row("all power goes: unread writes lost (count)",
                    losses.stream().map(loss -> (double) loss.writes()).toList());
        }
        PathUtils.deleteDirectory(directory);
    }

    private <T> List<T> repeat(Trial<T> trial) throws IOException, InterruptedException {
        var results = new ArrayList<T>();
        while (results.size() < trials) {
            results.add(trial.run());
        }
        return results;
    }

    private void timeRow(String label, List<Duration> times) {
        row(label + " (ms)", times.stream().map(time -> time.toNanos() / 1e6).toList());
    }

    private void row(String label, List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        int count = sorted.size();
        say(String.format(Locale.ROOT, "%-48s %8.1f %8.1f %8.1f", label, sorted.get(0),
                (sorted.get((count - 1) / 2) + sorted.get(count / 2)) / 2, sorted.get(count - 1)));
    }

    private void say(String text) {
        spec.commandLine().getOut().println(text);
    }
}
