package orca.command;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import orca.cad.Mode;
import orca.compare.Comparison;
import orca.compare.Contender;
import orca.compare.Jvm;
import orca.compare.Machine;
import orca.compare.Plan;
import orca.compare.Progress;
import orca.compare.Report;
import orca.load.Load;
import orca.wide.Case;
import orca.wide.Cases;
import orca.wide.WideComparison;
import orca.wide.WidePlan;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "compare", description = "Measures ORCA beside stock ZooKeeper, on fresh local ensembles.")
final class CompareCommand implements Callable<Integer> {
    private static final String NONE = "none";
    private static final int MAX_SECONDS = 86_400;
    private static final List<String> ALL_STOCK = Contender.STOCK.stream().map(Contender::name).toList();
    private static final Preset PLAIN = new Preset(ALL_STOCK, List.of(Mode.values()), "W,A,B,C,D,F", 5, 60, 15, 1);
    private static final Preset QUICK =
            new Preset(List.of(Contender.BASE.name()), List.of(Mode.ORCA, Mode.LINEARIZABLE), "W,A", 3, 15, 5, 1);
    private static final Preset STANDARD = new Preset(ALL_STOCK,
            List.of(Mode.ORCA, Mode.CLASSIC, Mode.WEAK, Mode.LINEARIZABLE), "W,A,B,C,D,F,Wx100,Ax100,Cx100",
            5, 60, 3, 3);
    private static final Preset WIDE = new Preset(
            Contender.STOCK.stream().filter(Contender::isStockWithFsync).map(Contender::name).toList(),
            List.of(Mode.CLASSIC, Mode.ORCA), "A", 3, 30, 1, 3);
    /** What each wide case decides for itself. */
    private static final List<String> NOT_WITH_CASES =
            List.of("--quick", "--standard", "--ceiling", "--workloads", "--servers", "--sessions", "--heap");

    /** What the options default to. */
    private record Preset(List<String> stock, List<Mode> modes, String loads, int servers, int warmUpSeconds,
            double durationSeconds, int rounds) {}

    private interface Run {
        Report with(Progress progress) throws InterruptedException;
    }

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Option(names = "--quick", description = "A first look in about two minutes: orca and linearizable against 3.4.14 "
            + "on W and A, with 3 servers, 15 s of warm-up and 5 s per workload. Other options override it.")
    private boolean quick;

    @Option(names = "--standard", description = "The standard table in about 25 minutes: all stock systems, all modes "
            + "but strong, and the ceiling, on nine loads, in 3 rounds of 3 s. Other options override it.")
    private boolean standard;

    @Option(names = "--cases", split = ",", paramLabel = "CASE", description = "Runs wide cases instead of YCSB: all, "
            + "or names such as watches and values-1mb, or first words such as values. Then the defaults are classic, "
            + "orca, 3.4.14 and 3.9.6, 30 s of warm-up and 3 rounds of 1 s.")
    private @Nullable List<String> cases;

    @Option(names = "--modes", split = ",", paramLabel = "MODE",
            description = "classic, strong, weak, orca, linearizable, or none. Default: all five.")
    private @Nullable List<String> modes;

    @Option(names = "--stock", split = ",", paramLabel = "SYSTEM", description = "3.4.14, 3.4.14-nosync, 3.9.6, "
            + "3.9.6-nosync, or none; nosync is forceSync=no. Default: all four.")
    private @Nullable List<String> stock;

    @Option(names = "--ceiling", negatable = true,
            description = "Adds one server that only sends canned replies, to show what the client allows.")
    private @Nullable Boolean ceiling;

    @Option(names = "--workloads", split = ",", paramLabel = "LOAD", description = "W, A, B, C, D or F. Ax100 is A "
            + "with 100 operations in flight per session. Default: all six, one in flight.")
    private @Nullable List<Load> loads;

    @Option(names = "--servers", paramLabel = "N", description = "Default: 5.")
    private @Nullable Integer servers;

    @Option(names = "--sessions", paramLabel = "N", description = "Pinned to the servers in turn. Default: two each.")
    private @Nullable Integer sessions;

    @Option(names = "--records", paramLabel = "N", description = "Of 1,000 bytes. Default: ${DEFAULT-VALUE}.")
    private int records = 10_000;

    @Option(names = "--warmup", paramLabel = "SECONDS", description = "For each ensemble. Default: 60.")
    private @Nullable Integer warmUpSeconds;

    @Option(names = "--duration", paramLabel = "SECONDS", description = "Of each measurement. Default: 15.")
    private @Nullable Double durationSeconds;

    @Option(names = "--rounds", paramLabel = "N",
            description = "Repeats every measurement, interleaved, and reports medians. Default: 1.")
    private @Nullable Integer rounds;

    @Option(names = "--heap", paramLabel = "MB", description = "Of every server. Default: ${DEFAULT-VALUE}.")
    private int heapMegabytes = 512;

    @Option(names = "--jvm-option", paramLabel = "OPTION",
            description = "For every server's JVM, such as a profiler's agent. Repeatable.")
    private List<String> jvmOptions = new ArrayList<>();

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "An orca.* key for every mode. Repeatable.")
    private Map<String, String> settings = new LinkedHashMap<>();

    @Option(names = "--json", description = "Prints JSON, with every round's figures, instead of the table.")
    private boolean json;

    @Option(names = "--out", paramLabel = "DIR",
            description = "Also keeps report.md and report.json there, rewritten after every measurement.")
    private @Nullable Path directory;

    @Override
    public Integer call() throws InterruptedException {
        if (cases != null) {
            WidePlan plan = widePlan(cases);
            return report(reporter -> WideComparison.run(plan, Machine.current(), reporter));
        }
        Plan plan = plan();
        return report(reporter -> Comparison.run(plan, Machine.current(), reporter));
    }

    private int report(Run run) throws InterruptedException {
        try (var reporter = new Reporter(command.commandLine(), json, directory)) {
            return run.with(reporter).isClean() ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }

    private WidePlan widePlan(List<String> names) {
        for (String option : NOT_WITH_CASES) {
            if (command.commandLine().getParseResult().hasMatchedOption(option)) {
                throw new ParameterException(command.commandLine(), "--cases and " + option + " exclude each other");
            }
        }
        List<Case> chosen;
        try {
            chosen = Cases.named(names, inRange("--records", records, 10, 100_000));
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command.commandLine(), "--cases " + e.getMessage(), e);
        }
        if (chosen.isEmpty()) {
            throw new ParameterException(command.commandLine(), "--cases names no case");
        }
        return new WidePlan(contenders(WIDE), chosen, records, warmUp(WIDE), duration(WIDE), rounds(WIDE),
                jvmOptions());
    }

    Plan plan() {
        if (quick && standard) {
            throw new ParameterException(command.commandLine(), "--quick and --standard exclude each other");
        }
        Preset preset = quick ? QUICK : standard ? STANDARD : PLAIN;
        int serverCount = inRange("--servers", requireNonNullElse(servers, preset.servers()), 1, Checks.MAX_SERVERS);
        List<Load> chosenLoads = (loads == null ? Stream.of(preset.loads().split(",")).map(Load::parse)
                : loads.stream()).distinct().toList();
        if (chosenLoads.isEmpty()) {
            throw new ParameterException(command.commandLine(), "--workloads names no workload");
        }
        return new Plan(contenders(preset), chosenLoads, serverCount,
                inRange("--sessions", requireNonNullElse(sessions, 2 * serverCount), 1, 1_000),
                inRange("--records", records, 10, 10_000_000),
                warmUp(preset), duration(preset), rounds(preset),
                new Jvm(inRange("--heap", heapMegabytes, 64, 1 << 20), jvmOptions()));
    }

    private List<String> jvmOptions() {
        for (String option : jvmOptions) {
            if (!option.startsWith("-")) {
                throw new ParameterException(command.commandLine(),
                        "--jvm-option must begin with a dash, unlike '" + option + "'");
            }
        }
        return List.copyOf(jvmOptions);
    }

    private List<Contender> contenders(Preset preset) {
        Map<String, String> checked = Checks.orcaSettings(command, settings);
        List<Contender> ours = Arrays.stream(Mode.values()).map(mode -> Contender.of(mode, checked)).toList();
        var chosen = new ArrayList<>(choose("--stock", stock, Contender.STOCK, preset.stock()));
        chosen.addAll(choose("--modes", modes, ours, preset.modes().stream().map(Mode::key).toList()));
        if (requireNonNullElse(ceiling, standard)) {
            chosen.add(Contender.CEILING);
        }
        if (chosen.isEmpty()) {
            throw new ParameterException(command.commandLine(), "--modes and --stock leave nothing to run");
        }
        return chosen;
    }

    private List<Contender> choose(String option, @Nullable List<String> given, List<Contender> all,
            List<String> byDefault) {
        List<String> allowed = all.stream().map(Contender::name).toList();
        return requireNonNullElse(given, byDefault).stream()
                .map(String::strip).filter(name -> !name.equalsIgnoreCase(NONE))
                .map(name -> all.stream().filter(contender -> contender.name().equalsIgnoreCase(name)).findFirst()
                        .orElseThrow(() -> new ParameterException(command.commandLine(), option + " has no '" + name
                                + "'; allowed: " + String.join(", ", allowed) + ", " + NONE)))
                .distinct().toList();
    }

    private Duration warmUp(Preset preset) {
        return Duration.ofSeconds(
                inRange("--warmup", requireNonNullElse(warmUpSeconds, preset.warmUpSeconds()), 0, MAX_SECONDS));
    }

    private Duration duration(Preset preset) {
        double seconds = requireNonNullElse(durationSeconds, preset.durationSeconds());
        if (!(seconds >= 0.1 && seconds <= MAX_SECONDS)) {
            throw new ParameterException(command.commandLine(),
                    "--duration must be from 0.1 to " + MAX_SECONDS + ", not " + seconds);
        }
        return Duration.ofMillis(Math.round(seconds * 1e3));
    }

    private int rounds(Preset preset) {
        return inRange("--rounds", requireNonNullElse(rounds, preset.rounds()), 1, 100);
    }

    private int inRange(String option, int value, int least, int most) {
        return Checks.inRange(command, option, value, least, most);
    }
}
