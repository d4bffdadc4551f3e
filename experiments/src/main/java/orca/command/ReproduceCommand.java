package orca.command;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import orca.reproduce.Notebook;
import orca.reproduce.Reproduction;
import orca.reproduce.Request;
import orca.reproduce.model.Method;
import orca.reproduce.model.Profile;
import orca.reproduce.model.Scale;
import orca.reproduce.model.Subject;
import orca.reproduce.paper.Experiments;
import orca.reproduce.report.Experiment;
import orca.text.Text;
import org.apache.zookeeper.common.NetUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "reproduce", description = "Runs the paper's experiments, and reports them beside its figures.",
        footer = "%nThe same command resumes a run that was stopped.")
final class ReproduceCommand implements Callable<Integer> {
    private static final int MAX_RUNS = 10_000;

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Parameters(paramLabel = "EXPERIMENT", description = "figure6, table2, figures7-8, figure9, figure10a, figure10b, "
            + "figure12, table3, table4, dacian or force-sync. Default: all.")
    private List<String> experiments = new ArrayList<>();

    @Option(names = "--out", paramLabel = "DIR", required = true,
            description = "Gets report.html, with CSV and JSON. New, empty, or that of an earlier run.")
    private Path directory = Path.of("");

    @Option(names = "--quick", description = "A first look: one short run of everything, and few failure sequences.")
    private boolean quick;

    @Option(names = "--tiny", description = "Shows only that everything runs. Its figures mean nothing.")
    private boolean tiny;

    @Option(names = "--profiles", split = ",", paramLabel = "PROFILE",
            description = "machine, or latency. Default: both, or neither with --remote.")
    private List<String> profiles = new ArrayList<>();

    @Option(names = "--fsync-delay", paramLabel = "MS",
            description = "What the latency profile adds to each fsync. Default: ${DEFAULT-VALUE}.")
    private int fsyncDelayMillis = 2;

    @Option(names = "--link-delay", paramLabel = "MICROS",
            description = "What it adds to each link, each way. Default: ${DEFAULT-VALUE}.")
    private int linkDelayMicros = 250;

    @Option(names = "--remote", paramLabel = "SYSTEM=HOSTS",
            description = "Measures an ensemble of yours, by the connect string of all its servers. Repeatable.")
    private Map<String, String> remotes = new LinkedHashMap<>();

    @Option(names = "--systems", split = ",", paramLabel = "SYSTEM", description = "Only these. Default: all.")
    private List<String> systems = new ArrayList<>();

    @Option(names = "--runs", paramLabel = "N", description = "Of each measurement. Default: 5.")
    private @Nullable Integer runs;

    @Option(names = "--sequences", paramLabel = "N",
            description = "For each row of table3. Default: 500 for ORCA, and 100 for the others.")
    private @Nullable Integer sequences;

    @Option(names = "--seed", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private long seed = 1;

    @Override
    public Integer call() throws InterruptedException {
        Request request = request();
        PrintWriter err = command.commandLine().getErr();
        try (Notebook notebook = open(request.method())) {
            Reproduction.Outcome outcome = new Reproduction(request, notebook, line -> {
                Exit.yieldIfUnderWay();
                err.println(line);
            }).run();
            PrintWriter out = command.commandLine().getOut();
            out.println(outcome.report().markdown() + "\nReport: " + notebook.page());
            if (outcome.failures() > 0) {
                err.println("orca: " + Text.count(outcome.failures(), "step") + " failed; run it again to retry");
            }
            return outcome.failures() > 0 || outcome.report().showsBrokenPromise() ? ExitCode.SOFTWARE : ExitCode.OK;
        } catch (IOException | UncheckedIOException e) {
            Exit.yieldIfUnderWay();
            err.println("orca: cannot go on, but what was saved in " + directory + " can be resumed: " + e);
            return ExitCode.SOFTWARE;
        }
    }

    Request request() {
        if (quick && tiny) {
            throw mistake("--quick and --tiny exclude each other");
        }
        var method = new Method(quick ? Scale.QUICK : tiny ? Scale.TINY : Scale.FULL, seed,
                Checks.inRange(command, "--fsync-delay", fsyncDelayMillis, 0, 100),
                Checks.inRange(command, "--link-delay", linkDelayMicros, 0, 10_000));
        List<Subject> allSystems = List.of(Subject.values());
        var elsewhere = new EnumMap<Subject, List<String>>(Subject.class);
        remotes.forEach((system, hosts) ->
                elsewhere.put(choose("--remote", List.of(system), allSystems, String::valueOf).get(0), servers(hosts)));
        var chosenProfiles = new ArrayList<Profile>(elsewhere.isEmpty() ? List.of() : List.of(Profile.REMOTE));
        if (elsewhere.isEmpty() || !profiles.isEmpty()) {
            chosenProfiles.addAll(
                    choose("--profiles", profiles, List.of(Profile.MACHINE, Profile.LATENCY), String::valueOf));
        }
        var request = new Request(method, choose("EXPERIMENT", experiments, Experiments.ALL, Experiment::name),
                chosenProfiles, choose("--systems", systems, allSystems, String::valueOf), elsewhere,
                count("--runs", runs), count("--sequences", sequences));
        if (request.steps(Set.of()).isEmpty()) {
            throw mistake("these experiments have nothing to measure for these systems and profiles");
        }
        return request;
    }

    private Notebook open(Method method) {
        try {
            return new Notebook(directory, method);
        } catch (IllegalArgumentException e) {
            throw mistake("--out: " + e.getMessage());
        } catch (IOException e) {
            throw mistake("--out cannot write in " + directory + ": it is not a directory, or is read-only or full");
        }
    }

    private List<String> servers(String hosts) {
        if (hosts.contains("/")) {
            throw mistake("--remote takes no chroot, unlike '" + hosts + "'; it makes a subtree of its own");
        }
        return Checks.addresses(command, hosts).stream().map(NetUtils::formatInetAddr).distinct().toList();
    }

    /** All of them if none is named. */
    private <T> List<T> choose(String option, List<String> given, List<T> all, Function<T, String> name) {
        return given.isEmpty() ? all : given.stream().map(text -> all.stream()
                .filter(each -> name.apply(each).equalsIgnoreCase(text.strip())).findFirst()
                .orElseThrow(() -> mistake(option + " has no '" + text + "'; allowed: "
                        + all.stream().map(name).collect(Collectors.joining(", "))))).distinct().toList();
    }

    private @Nullable Integer count(String option, @Nullable Integer given) {
        return given == null ? null : Checks.inRange(command, option, given, 1, MAX_RUNS);
    }

    private ParameterException mistake(String message) {
        return new ParameterException(command.commandLine(), message);
    }
}
