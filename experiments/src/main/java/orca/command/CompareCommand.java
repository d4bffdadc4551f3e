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
import orca.load.Load;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "compare", description = "Runs YCSB on fresh ensembles of ORCA and of stock ZooKeeper.")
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

    /** What the options default to. */
    private record Preset(List<String> stock, List<Mode> modes, String loads, int servers, int warmUpSeconds,
            int durationSeconds, int rounds) {}

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Option(names = "--quick", description = "A first look in about two minutes: orca and linearizable against 3.4.14 "
            + "on W and A, with 3 servers, 15 s of warm-up and 5 s per workload. Other options override it.")
    private boolean quick;

    @Option(names = "--standard", description = "The standard table in about 25 minutes: all stock systems, all modes "
            + "but strong, and the ceiling, on nine loads, in 3 rounds of 3 s. Other options override it.")
    private boolean standard;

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
    private @Nullable Integer durationSeconds;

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
        Plan plan = plan();
        try (var reporter = new Reporter(command.commandLine(), json, directory)) {
            return Comparison.run(plan, Machine.current(), reporter).isClean() ? ExitCode.OK : ExitCode.SOFTWARE;
        }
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
                seconds("--warmup", requireNonNullElse(warmUpSeconds, preset.warmUpSeconds()), 0),
                seconds("--duration", requireNonNullElse(durationSeconds, preset.durationSeconds()), 1),
                inRange("--rounds", requireNonNullElse(rounds, preset.rounds()), 1, 100),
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

    private Duration seconds(String option, int value, int least) {
        return Duration.ofSeconds(inRange(option, value, least, MAX_SECONDS));
    }

    private int inRange(String option, int value, int least, int most) {
        return Checks.inRange(command, option, value, least, most);
    }
}
