package orca.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import orca.faults.ensemble.Commands;

/** A program started as a terminal starts it: in a process group of its own, with SIGINT not ignored. */
final class Job implements AutoCloseable {
    static final Path ROOT = Path.of(System.getProperty("orca.root"));

    private static final Duration PATIENCE = Duration.ofMinutes(6);
    private static final List<String> AS_FOREGROUND_JOB =
            List.of("perl", "-e", "$SIG{INT} = 'DEFAULT'; setpgrp; exec { $ARGV[0] } @ARGV or die $!", "--");

    private final Path out;
    private final Path err;
    private final Process process;

    Job(Path directory, Map<String, String> environment, List<String> command) throws IOException {
        out = Files.createTempFile(directory, "out", null);
        err = Files.createTempFile(directory, "err", null);
        var launcher = new ProcessBuilder(new ArrayList<>(AS_FOREGROUND_JOB));
        launcher.command().addAll(command);
        launcher.environment().putAll(environment);
        process = launcher.directory(directory.toFile()).redirectOutput(out.toFile()).redirectError(err.toFile())
                .start();
    }

    /** Runs {@code bin/orca} from the directory, with its temporary files in {@link #scratch}. */
    static Job orca(Path directory, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(arguments));
        command.add(0, ROOT.resolve("bin/orca").toString());
        return new Job(directory, Map.of("ORCA_NO_BUILD", "1", "ORCA_TMPDIR", scratch(directory).toString()), command);
    }

    static Path scratch(Path directory) {
        return directory.resolve("scratch");
    }

    String out() throws IOException {
        return Files.readString(out);
    }

    String err() throws IOException {
        return Files.readString(err);
    }

    /** Waits for the pattern on either stream, and returns its last group, or the whole match if it has none. */
    String awaitOutput(String regex) throws IOException {
        Pattern pattern = Pattern.compile(regex);
        await().atMost(PATIENCE).until(() -> !process.isAlive() || pattern.matcher(out() + err()).find());
        Matcher match = pattern.matcher(out() + err());
        assertThat(match.find()).as("%s in:%n%s%s", regex, out(), err()).isTrue();
        return match.group(match.groupCount());
    }

    String awaitConnectString() throws IOException {
        return awaitOutput("Connect string: (\\S+)\n");
    }

    int awaitExit() throws InterruptedException {
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)).as("exited").isTrue();
        return process.exitValue();
    }

    List<ProcessHandle> children() {
        return process.descendants().toList();
    }

    void pressControlC() {
        Commands.run("sh", "-c", "kill -s INT -- -" + process.pid());
    }

    /** Unlike Ctrl-C, reaches none of its children. */
    void signal(String name) {
        Commands.run("sh", "-c", "kill -s " + name + " " + process.pid());
    }

    @Override
    public void close() {
        List<ProcessHandle> children = children();
        process.destroyForcibly().onExit().join();
        children.forEach(ProcessHandle::destroyForcibly);
        await().atMost(PATIENCE).until(() -> children.stream().allMatch(child -> child.info().command().isEmpty()));
    }
}
