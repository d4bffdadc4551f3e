package orca.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A workload in another language. It prints its journal, stops at a line of input, and exits when its input ends. */
final class Program implements Workload {
    private final Journal journal = new Journal();
    private final List<String> recipes;
    private final Path errors;
    private final Process process;

    Program(Path directory, List<String> recipes, String... command) throws IOException {
        this.recipes = recipes;
        errors = Files.createTempFile(directory, "errors", null);
        process = new ProcessBuilder(command).redirectError(errors.toFile()).start();
        new Thread(() -> process.inputReader().lines().forEach(journal::addLine), "journal").start();
    }

    @Override
    public Journal journal() {
        return journal;
    }

    @Override
    public List<String> recipes() {
        return recipes;
    }

    @Override
    public void checkHealth() {
        try {
            boolean alive = process.isAlive();
            assertThat(alive).as("running; it said:%n%s", Files.readString(errors)).isTrue();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void stop() {
        new PrintStream(process.getOutputStream(), true).println();
    }

    @Override
    public void close() {
        // Through the handle, which leaves the pipe open for its reader to reach the end.
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }
}
