package orca.scenarios.operations;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import orca.faults.ensemble.Commands;

/**
 * The release tarball, unpacked outside the checkout and used through its scripts by a user who is not root. The
 * system property {@code orca.javaHome} runs it on another JDK.
 */
final class Installation implements AutoCloseable {
    record Result(int status, String output) {}

    private static final boolean IS_ROOT = System.getProperty("user.name").equals("root");
    private static final String NOBODY = "65534";

    final Path home;
    final Path data;
    final Map<String, String> environment = new HashMap<>();
    private final Path directory;

    Installation(Path directory) throws IOException {
        this.directory = directory;
        Path parent = Files.createDirectories(directory.resolve("two words"));
        Commands.run("tar", "-xzf", System.getProperty("orca.root") + "/target/orca.tar.gz", "-C", parent.toString());
        home = parent.resolve("orca");
        data = Files.createDirectories(directory.resolve("data"));
        environment.put("PATH", System.getenv("PATH"));
        environment.put("JAVA_HOME", System.getProperty("orca.javaHome", System.getProperty("java.home")));
        environment.put("JVMFLAGS", "-XX:+UseSerialGC -XX:TieredStopAtLevel=1");
        environment.put("ZK_SERVER_HEAP", "128");
    }

    /** Writes {@code conf/zoo.cfg}, with the data directory and these lines. */
    void configure(String... lines) throws IOException {
        Files.writeString(home.resolve("conf/zoo.cfg"), "dataDir=" + data + "\n" + String.join("\n", lines) + "\n");
    }

    Result server(String... arguments) throws IOException {
        return run("zkServer.sh", arguments);
    }

    Result run(String script, String... arguments) throws IOException {
        Process process = launch(script, arguments);
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Result(process.onExit().join().exitValue(), output.strip());
    }

    Process launch(String script, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        if (IS_ROOT) {
            Commands.run("chown", "-R", NOBODY, directory.toString());
            command.addAll(List.of("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"));
        }
        command.add(home.resolve("bin").resolve(script).toString());
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile()).redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
        process.getOutputStream().close();
        return process;
    }

    Path pidFile() {
        return data.resolve("zookeeper_server.pid");
    }

    /** The process that the pid file names. */
    Optional<ProcessHandle> process() throws IOException {
        return Files.exists(pidFile()) ? ProcessHandle.of(Long.parseLong(Files.readString(pidFile()).strip()))
                : Optional.empty();
    }

    String output() throws IOException {
        return Files.readString(home.resolve("logs/zookeeper.out"));
    }

    @Override
    public void close() throws IOException {
        if (Files.exists(pidFile())) {
            server("stop");
        }
    }
}
