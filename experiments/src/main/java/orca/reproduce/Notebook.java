package orca.reproduce;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import orca.faults.Json;
import orca.faults.run.Round;
import orca.faults.run.WholeFile;
import orca.reproduce.model.Method;
import orca.reproduce.model.Reading;
import orca.reproduce.model.Slot;
import orca.reproduce.model.State;
import orca.reproduce.paper.Experiments;
import orca.reproduce.report.Report;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectReader;

/** The output directory, locked against a second user. Each reading is saved at once, so that a run can resume. */
public final class Notebook implements AutoCloseable {
    private static final String STATE = "results.json";
    private static final String LOCK = "lock";
    private static final ObjectReader STRICT = Json.MAPPER.readerFor(State.class).withFeatures(
            DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
            DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

    private final Path directory;
    private final FileChannel lock;
    private final State state;

    /**
     * Opens a directory that is new, empty, or holds readings by the same method.
     *
     * @throws IllegalArgumentException for any other, with a message for the user
     */
    public Notebook(Path directory, Method method) throws IOException {
        this.directory = directory;
        if (Files.exists(directory) && !Files.exists(directory.resolve(STATE)) && !isUnused(directory)) {
            throw new IllegalArgumentException(directory + " is neither an empty directory nor that of an earlier run");
        }
        lock = FileChannel.open(Files.createDirectories(directory).resolve(LOCK), CREATE, WRITE);
        try {
            if (lock.tryLock() == null) {
                throw new IllegalArgumentException(directory + " is in use by another run");
            }
            state = Files.exists(directory.resolve(STATE)) ? load(method) : State.empty(method);
        } catch (IOException | RuntimeException refused) {
            lock.close();
            throw refused;
        }
    }

    public Path page() {
        return directory.resolve("report.html");
    }

    synchronized Set<Slot> done() {
        return state.readings().stream().map(Reading::slot).collect(Collectors.toSet());
    }

    /** Applies a change, and saves the state. */
    synchronized void update(Consumer<State> change) {
        change.accept(state);
        try {
            WholeFile.replace(directory.resolve(STATE), Json.MAPPER.writeValueAsString(state) + "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Path keep(Slot slot, Path history) throws IOException {
        Path kept = Files.createTempDirectory(Files.createDirectories(directory.resolve("histories")),
                slot.cell().setting() + "-" + slot.cell().system() + "-" + slot.run() + "-");
        Files.copy(history, new Round(kept).historyFile());
        return kept;
    }

    /** Writes every file that is made from the state. */
    synchronized Report publish() {
        Report report = Report.of(state, Experiments.ALL);
        try {
            WholeFile.replace(directory.resolve("results.csv"), Report.csv(state.readings()));
            WholeFile.replace(directory.resolve("report.json"), report.json());
            WholeFile.replace(page(), report.html());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return report;
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private static boolean isUnused(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return false;
        }
        try (Stream<Path> files = Files.list(directory)) {
            return files.allMatch(file -> file.endsWith(LOCK) || file.endsWith(STATE + WholeFile.NEXT));
        }
    }

    private State load(Method method) throws IOException {
        Path file = directory.resolve(STATE);
        State found;
        try {
            found = STRICT.readValue(Files.readAllBytes(file));
        } catch (JacksonException e) {
            throw new IllegalArgumentException(file + " is damaged, or is not of this command: "
                    + e.getOriginalMessage(), e);
        }
        if (found == null) {
            throw new IllegalArgumentException(file + " is damaged: it holds nothing");
        }
        if (!found.method().equals(method)) {
            throw new IllegalArgumentException(directory + " holds a run with " + found.method().options()
                    + ". Give the same options to resume it, or another directory.");
        }
        return found;
    }
}
