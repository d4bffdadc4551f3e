package orca.command;

import static java.util.Objects.requireNonNullElse;

import java.io.PrintWriter;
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
import orca.compare.JsonReport;
import orca.compare.Load;
import orca.compare.Machine;
import orca.compare.MarkdownReport;
import orca.compare.Plan;
import orca.compare.Results;
import orca.ycsb.StandardWorkload;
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

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Option(names = "--quick", description = "A first look in about two minutes: orca and linearizable against 3.4.14 "
            + "on W and A, with 3 servers, 15 s of warm-up and 5 s per workload. Other options override it.")
    private boolean quick;

    @Option(names = "--modes", split = ",", paramLabel = "MODE",
            description = "classic, strong, weak, orca, linearizable, or none. Default: all five.")
    private @Nullable List<String> modes;

    @Option(names = "--stock", split = ",", paramLabel = "SYSTEM", description = "3.4.14, 3.4.14-nosync, 3.9.6, "
            + "3.9.6-nosync, or none; nosync is forceSync=no. Default: all four.")
    private @Nullable List<String> stock;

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
            description = "Repeats every trial, interleaved, and reports medians. Default: ${DEFAULT-VALUE}.")
    private int rounds = 1;

    @Option(names = "--heap", paramLabel = "MB", description = "Of every server. Default: ${DEFAULT-VALUE}.")
    private int heapMegabytes = 512;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "An orca.* key for every mode. Repeatable.")
    private Map<String, String> settings = new LinkedHashMap<>();

    @Option(names = "--json", description = "Prints JSON, with every round's figures, instead of the table.")
    private boolean json;

    @Override
    public Integer call() throws InterruptedException {
        Results results = Comparison.run(plan(), line -> {
            Exit.yieldIfUnderWay();
            command.commandLine().getErr().println(line);
        });
        command.commandLine().getErr().println();
        PrintWriter out = command.commandLine().getOut();
        out.print(json ? JsonReport.of(results, Machine.current()) : MarkdownReport.of(results, Machine.current()));
        out.flush();
        return results.isClean() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    Plan plan() {
        int serverCount = inRange("--servers", requireNonNullElse(servers, quick ? 3 : 5), 1, Checks.MAX_SERVERS);
        Stream<Load> standardLoads = (quick ? Stream.of(StandardWorkload.W, StandardWorkload.A)
                : Arrays.stream(StandardWorkload.values())).map(workload -> new Load(workload, 1));
        List<Load> chosenLoads = (loads == null ? standardLoads : loads.stream()).distinct().toList();
        if (chosenLoads.isEmpty()) {
            throw new ParameterException(command.commandLine(), "--workloads names no workload");
        }
        return new Plan(contenders(), chosenLoads, serverCount,
                inRange("--sessions", requireNonNullElse(sessions, 2 * serverCount), 1, 1_000),
                inRange("--records", records, 10, 10_000_000),
                seconds("--warmup", requireNonNullElse(warmUpSeconds, quick ? 15 : 60), 0),
                seconds("--duration", requireNonNullElse(durationSeconds, quick ? 5 : 15), 1),
                inRange("--rounds", rounds, 1, 100),
                inRange("--heap", heapMegabytes, 64, 1 << 20));
    }

    private List<Contender> contenders() {
        Map<String, String> checked = Checks.orcaSettings(command, settings);
        List<Contender> ours = Arrays.stream(Mode.values()).map(mode -> Contender.of(mode, checked)).toList();
        var chosen = new ArrayList<>(choose("--stock", stock, Contender.STOCK, List.of(Contender.BASE.name())));
        chosen.addAll(choose("--modes", modes, ours, List.of(Mode.ORCA.key(), Mode.LINEARIZABLE.key())));
        if (chosen.isEmpty()) {
            throw new ParameterException(command.commandLine(), "--modes and --stock leave nothing to run");
        }
        return chosen;
    }

    private List<Contender> choose(String option, @Nullable List<String> given, List<Contender> all,
            List<String> ifQuick) {
        List<String> allowed = all.stream().map(Contender::name).toList();
        return requireNonNullElse(given, quick ? ifQuick : allowed).stream()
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
