package orca.command;

import static orca.text.Table.Column.number;
import static orca.text.Table.Column.text;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import orca.cad.Mode;
import orca.compare.Contender;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.EnsembleBuilder;
import orca.faults.ensemble.EnsembleException;
import orca.faults.ensemble.Server;
import orca.text.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "up", description = "Runs an ensemble on this machine until Ctrl-C.")
final class UpCommand implements Callable<Integer> {
    private static final int MAX_PORT = 65_535;
    private static final long WATCH_MILLIS = 500;

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Option(names = "--mode", paramLabel = "MODE",
            description = "classic, strong, weak, orca or linearizable (the default).")
    private Mode mode = Mode.LINEARIZABLE;

    @Option(names = "--servers", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}. 1 is a standalone server.")
    private int servers = 3;

    @Option(names = "--data", paramLabel = "DIR",
            description = "Keeps data and logs here, and reuses what is there. Without it they are deleted on exit.")
    private @Nullable Path data;

    @Option(names = "--port", paramLabel = "PORT", description = "The first server's client port; the others follow. "
            + "A port that is taken is replaced by a free one. Default: ${DEFAULT-VALUE}.")
    private int port = 2181;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "An orca.* key for every server. Repeatable.")
    private Map<String, String> settings = new LinkedHashMap<>();

    @Override
    public Integer call() throws InterruptedException {
        EnsembleBuilder builder = Ensemble.builder()
                .voters(Checks.inRange(command, "--servers", servers, 1, Checks.MAX_SERVERS))
                .clientPortsFrom(Checks.inRange(command, "--port", port, 1, MAX_PORT - servers + 1))
                .config(Contender.of(mode, Checks.orcaSettings(command, settings)).config())
                .jvmOptions(List.of("-Xmx1g", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError"));
        if (data != null) {
            builder.directory(data);
        }
        PrintWriter out = command.commandLine().getOut();
        out.println("Mode: " + mode.key());
        out.println("Promise: " + mode.promise());
        try (Ensemble ensemble = builder.start()) {
            Map<Server, String> roles = describe(ensemble, out);
            while (ensemble.servers().stream().anyMatch(Server::isRunning)) {
                Thread.sleep(WATCH_MILLIS);
                reportChanges(ensemble, roles, out);
            }
            throw new EnsembleException("Every server has exited");
        }
    }

    private Map<Server, String> describe(Ensemble ensemble, PrintWriter out) {
        var roles = new HashMap<Server, String>();
        var table = new Table(List.of(number("Server"), text("Address"), text("Role"), number("PID")));
        for (Server server : ensemble.servers()) {
            String role = StatusCommand.nameOf(server.role());
            roles.put(server, role);
            table.add(List.of(String.valueOf(server.id()), server.address(), role, String.valueOf(server.pid())));
        }
        out.println("\n" + table);
        out.println("Data and logs: " + ensemble.directory() + (data == null ? " (deleted on exit)" : ""));
        out.println("Connect string: " + ensemble.connectString());
        out.println("Ctrl-C stops every server.");
        return roles;
    }

    /** The rest carry on when one server dies, so that a user can kill a leader and watch what happens. */
    private static void reportChanges(Ensemble ensemble, Map<Server, String> roles, PrintWriter out) {
        for (Server server : ensemble.servers()) {
            boolean running = server.isRunning();
            String role = running ? StatusCommand.nameOf(server.role()) : "gone";
            if (!role.equals(roles.put(server, role))) {
                Exit.yieldIfUnderWay();
                out.println(running ? server + " is now " + role
                        : server + " exited with status " + server.exitStatus().orElseThrow() + "; its log is "
                                + server.logFile());
            }
        }
    }
}
