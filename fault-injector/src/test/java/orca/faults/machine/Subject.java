package orca.faults.machine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import orca.faults.ensemble.Commands;

/** A small program that stands where a server would, and uses its clock and disk in known ways. */
public final class Subject {
    private Subject() {}

    /** Runs a task in a JVM of its own, and returns what it printed. */
    public static String launch(List<String> jvmOptions, String task, Path directory) {
        var command = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", Subject.class.getProtectionDomain().getCodeSource().getLocation().getPath(),
                Subject.class.getName(), task, directory.toString()));
        return Commands.run(command.toArray(String[]::new));
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path directory = Path.of(arguments[1]);
        LongSupplier clock = System::nanoTime;
        long startNanos = clock.getAsLong();
        long startMillis = System.currentTimeMillis();
        switch (arguments[0]) {
            case "rate" -> {
                Thread.sleep(500);
                long elapsedNanos = clock.getAsLong() - startNanos;
                System.out.println(elapsedNanos / 1e6 / (System.currentTimeMillis() - startMillis));
            }
            case "write" -> {
                append(directory.resolve("file"), "text", true);
                System.out.println(System.currentTimeMillis() - startMillis);
            }
            default -> syncSomeAndNotOthers(directory);
        }
    }

    private static void syncSomeAndNotOthers(Path directory) throws IOException {
        append(directory.resolve("log"), "synced", true);
        append(directory.resolve("temporary"), "renamed", true);
        Files.move(directory.resolve("temporary"), directory.resolve("epoch"), ATOMIC_MOVE);
        append(directory.resolve("doomed"), "deleted", true);
        append(directory.resolve("hollow"), "never synced", false);
        try (var channel = FileChannel.open(directory)) {
            channel.force(true);
        }
        append(directory.resolve("log"), " and not", false);
        Files.delete(directory.resolve("doomed"));
        append(directory.resolve("unlisted"), "never synced", false);
    }

    private static void append(Path file, String text, boolean sync) throws IOException {
        try (var channel = FileChannel.open(file, CREATE, APPEND)) {
            channel.write(UTF_8.encode(text));
            if (sync) {
                channel.force(false);
            }
        }
    }
}
