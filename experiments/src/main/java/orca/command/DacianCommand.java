package orca.command;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import orca.cad.Mode;
import orca.compare.Machine;
import orca.dacian.Dacian;
import orca.dacian.Plan;
import orca.dacian.Results;
import orca.load.LoadException;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(name = "dacian", description = "Measures per-request consistency with the Dacian paper's three experiments.")
final class DacianCommand implements Callable<Integer> {
    /** In milliseconds. A follower whose round trip exceeds half a lease gets none. */
    private static final int MAX_DELAY = 90;
    private static final int MAX_SECONDS = 3_600;

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Option(names = "--modes", split = ",", paramLabel = "MODE",
            description = "strong, linearizable or orca. Default: the first two.")
    private List<Mode> modes = Plan.STANDARD.modes();

    @Option(names = "--delays", split = ",", paramLabel = "MS",
            description = "One-way, between the three sites; 0 is plain loopback. Default: 0,5.")
    private List<Integer> delays = Plan.STANDARD.delays().stream().map(delay -> (int) delay.toMillis()).toList();

    @Option(names = "--clients", paramLabel = "N", description = "Spread over the sites. Default: ${DEFAULT-VALUE}.")
    private int clients = Plan.STANDARD.clients();

    @Option(names = "--warmup", paramLabel = "SECONDS", description = "For each ensemble. Default: ${DEFAULT-VALUE}.")
    private int warmUpSeconds = (int) Plan.STANDARD.warmUp().toSeconds();

    @Option(names = "--duration", paramLabel = "SECONDS", description = "Of each load. Default: ${DEFAULT-VALUE}.")
    private int durationSeconds = (int) Plan.STANDARD.duration().toSeconds();

    @Option(names = "--json", description = "Prints JSON instead of the table.")
    private boolean json;

    @Override
    public Integer call() throws InterruptedException {
        PrintWriter err = command.commandLine().getErr();
        try {
            Results results = Dacian.run(plan(), line -> {
                Exit.yieldIfUnderWay();
                err.println(line);
            });
            PrintWriter out = command.commandLine().getOut();
            out.print(json ? results.json(Machine.current()) : results.markdown(Machine.current()));
            out.flush();
            return ExitCode.OK;
        } catch (LoadException e) {
            Exit.yieldIfUnderWay();
            err.println("orca: " + e.getMessage());
            return ExitCode.SOFTWARE;
        }
    }

    private Plan plan() {
        try {
            return new Plan(modes.stream().distinct().toList(),
                    delays.stream().distinct().map(millis -> Checks.inRange(command, "--delays", millis, 0, MAX_DELAY))
                            .map(Duration::ofMillis).toList(),
                    Checks.inRange(command, "--clients", clients, 3, 300),
                    Duration.ofSeconds(Checks.inRange(command, "--warmup", warmUpSeconds, 0, MAX_SECONDS)),
                    Duration.ofSeconds(Checks.inRange(command, "--duration", durationSeconds, 1, MAX_SECONDS)));
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command.commandLine(), e.getMessage(), e);
        }
    }
}
