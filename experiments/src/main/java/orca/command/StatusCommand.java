package orca.command;

import static orca.text.Table.Column.number;
import static orca.text.Table.Column.text;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import orca.cad.Zxids;
import orca.faults.ensemble.FourLetterWords;
import orca.faults.ensemble.Mntr;
import orca.faults.ensemble.Role;
import orca.text.Table;
import org.apache.zookeeper.common.NetUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "status", description = "Shows each server's role, mode, indexes and lease.")
final class StatusCommand implements Callable<Integer> {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final int MAX_QUOTED_CHARACTERS = 120;
    private static final String ABSENT = "-";

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Parameters(arity = "1..*", paramLabel = "HOSTS", description = "A connect string: host[:port][,host[:port]...].")
    private List<String> connectStrings = new ArrayList<>();

    @Override
    public Integer call() {
        List<InetSocketAddress> addresses = connectStrings.stream()
                .flatMap(hosts -> Checks.addresses(command, hosts).stream()).toList();
        // All at once, so that the indexes are of one moment and silent servers cost one timeout between them.
        List<CompletableFuture<Reply>> asked = addresses.stream()
                .map(address -> CompletableFuture.supplyAsync(() -> ask(address), task -> new Thread(task).start()))
                .toList();
        List<Reply> replies = asked.stream().map(CompletableFuture::join).toList();

        var table = new Table(List.of(text("Server"), text("Role"), text("Mode"), number("Applied"),
                number("Persisted"), number("Durable"), text("Lease"), number("Active set")));
        replies.forEach(reply -> table.add(reply.cells()));
        command.commandLine().getOut().print(table);
        command.commandLine().getOut().flush();

        List<Reply> failed = replies.stream().filter(reply -> reply.mntr().role() == Role.NOT_SERVING).toList();
        failed.forEach(reply -> command.commandLine().getErr().println(reply.server() + " " + reply.excuse()));
        return failed.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    static String nameOf(Role role) {
        return role.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    private static Reply ask(InetSocketAddress address) {
        String server = NetUtils.formatInetAddr(address);
        try {
            String reply = FourLetterWords.send(address.getHostString(), address.getPort(), "mntr", TIMEOUT);
            String firstLine = reply.lines().findFirst().orElse("");
            return new Reply(server, Mntr.parse(reply), reply.isEmpty() ? "closed the connection without an answer"
                    : "says: " + Table.escape(
                            firstLine.substring(0, Math.min(firstLine.length(), MAX_QUOTED_CHARACTERS))));
        } catch (IOException e) {
            return new Reply(server, Mntr.parse(""),
                    "did not answer: " + (e instanceof UnknownHostException ? "unknown host" : e.getMessage()));
        }
    }

    /** @param excuse what to tell the user if the server reported no role */
    private record Reply(String server, Mntr mntr, String excuse) {
        List<String> cells() {
            return List.of(server, mntr.role() == Role.NOT_SERVING ? "unknown" : nameOf(mntr.role()), mode(),
                    index("applied"), index("persisted"), index("durable"),
                    mntr.text("zk_orca_lease_held").map(held -> held.equals("1") ? "held" : "none").orElse(ABSENT),
                    mntr.text("zk_orca_active_set_size").orElse(ABSENT));
        }

        private String mode() {
            return mntr.text("zk_orca_effective_mode")
                    .map(effective -> effective + mntr.text("zk_orca_configured_mode")
                            .filter(configured -> !configured.equals(effective))
                            .map(configured -> " (configured " + configured + ")").orElse(""))
                    .or(() -> mntr.text("zk_version").map(version -> "stock " + version.split("[-,]", 2)[0]))
                    .orElse(ABSENT);
        }

        private String index(String name) {
            return mntr.number("zk_orca_" + name + "_index").stream().mapToObj(Zxids::hex).findFirst().orElse(ABSENT);
        }
    }
}
