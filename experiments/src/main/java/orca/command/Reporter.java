package orca.command;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import orca.compare.Progress;
import orca.compare.Report;
import orca.faults.ensemble.ExitHook;
import orca.faults.run.WholeFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Shows a comparison's progress, and keeps its report where an interruption does not lose it. */
final class Reporter implements Progress, AutoCloseable {
    private final CommandLine command;
    private final boolean json;
    private final @Nullable Path directory;
    private final ExitHook printing;
    private volatile String latest = "";

    /** Prints the latest report on close, or when the JVM exits first. */
    Reporter(CommandLine command, boolean json, @Nullable Path directory) {
        this.command = command;
        this.json = json;
        this.directory = directory;
        if (directory != null) {
            try {
                Files.delete(Files.createTempFile(Files.createDirectories(directory), "probe", null));
            } catch (IOException e) {
                throw new ParameterException(command, "--out cannot write in " + directory + ": it is not a "
                        + "directory, or is read-only or full", e);
            }
        }
        printing = new ExitHook(() -> {
            command.getErr().println();
            command.getOut().print(latest);
            command.getOut().flush();
        });
    }

    @Override
    public void say(String line) {
        Exit.yieldIfUnderWay();
        command.getErr().println(line);
    }

    @Override
    public void save(Report soFar) {
        Exit.yieldIfUnderWay();
        latest = json ? soFar.json() : soFar.markdown();
        if (directory != null) {
            replace(directory.resolve("report.md"), soFar.markdown());
            replace(directory.resolve("report.json"), soFar.json());
        }
    }

    @Override
    public void close() {
        printing.close();
    }

    /** A failure does not end the run, whose report still goes to standard output. */
    private void replace(Path file, String text) {
        try {
            WholeFile.replace(file, text);
        } catch (IOException e) {
            say("Cannot write " + file + ": " + e);
        }
    }
}
