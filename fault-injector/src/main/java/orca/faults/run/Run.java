package orca.faults.run;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import orca.faults.Json;
import orca.faults.machine.Machines;
import org.apache.commons.io.file.PathUtils;
import tools.jackson.core.JacksonException;

/**
 * A plan, carried out in rounds. Progress is saved after each, so a run that is stopped resumes with the round that it
 * was in. A round in which no checker found anything is deleted.
 */
public final class Run {
    private static final String STATE_FILE = "run.json";

    /** What {@code run.json} holds. */
    record State(Plan plan, Tally tally) {}

    private final Path directory;
    private final Plan plan;
    private Tally tally;

    private Run(Path directory, State state) {
        this.directory = directory;
        plan = state.plan();
        tally = state.tally();
    }

    /** The directory must be new or empty. */
    public static Run create(Path directory, Plan plan) throws IOException {
        if (Files.exists(directory) && !(Files.isDirectory(directory) && PathUtils.isEmptyDirectory(directory))) {
            throw new IllegalArgumentException(directory + (Files.exists(directory.resolve(STATE_FILE))
                    ? " already holds a run. Resume it, or choose another directory." : " is not an empty directory."));
        }
        var run = new Run(Files.createDirectories(directory), new State(plan, Tally.NONE));
        run.save();
        return run;
    }

    public static Run open(Path directory) throws IOException {
        Path file = directory.resolve(STATE_FILE);
        if (!Files.isRegularFile(file)) {
            throw new IllegalArgumentException(directory + " holds no run: there is no " + STATE_FILE + " in it.");
        }
        try {
            return new Run(directory, Json.MAPPER.readValue(Files.readAllBytes(file), State.class));
        } catch (JacksonException e) {
            throw new IllegalArgumentException(file + " is damaged: " + e.getOriginalMessage(), e);
        }
    }

    public Path directory() {
        return directory;
    }

    public Plan plan() {
        return plan;
    }

    /** Rounds are numbered from 1. */
    public Round round(int number) {
        return new Round(directory.resolve("round-" + number));
    }

    /**
     * Plays the remaining rounds, and returns the counts of the whole run.
     *
     * @param root the checkout that holds the built distributions
     * @param keepGoing whether to go on after a round that breaks a promise
     */
    public Tally play(Path root, boolean keepGoing, Consumer<String> progress)
            throws IOException, InterruptedException {
        try (var lock = FileChannel.open(directory.resolve("lock"), CREATE, WRITE)) {
            if (lock.tryLock() == null) {
                throw new IllegalArgumentException(directory + " is being run by another process.");
            }
            while (tally.faultCount() < plan.faults()) {
                Tally result = playRound(root, progress);
                // A round that fails before its first fault would otherwise be tried for ever.
                if (result.faultCount() == 0 || (!keepGoing && !result.broken(plan.promise()).isEmpty())) {
                    break;
                }
            }
            return tally;
        }
    }

    private Tally playRound(Path root, Consumer<String> progress) throws IOException, InterruptedException {
        int number = tally.rounds() + 1;
        long seed = plan.seed() + number - 1;
        Round round = round(number);
        if (Files.exists(round.directory())) {
            Machines.releaseDisks(round.directory());
            PathUtils.deleteDirectory(round.directory());
        }
        round.play(plan, root, Math.min(plan.faultsPerRound(), plan.faults() - tally.faultCount()), seed);
        Tally result = round.check(plan.promise(),
                plan.describe() + ". Seed " + seed + ". Power cuts: " + plan.powerCuts().description() + ".");
        tally = tally.plus(result);
        save();
        String outcome = "nothing found";
        if (result.flagged().isEmpty()) {
            PathUtils.deleteDirectory(round.directory());
        } else {
            outcome = (result.broken(plan.promise()).isEmpty() ? "promises held, with observations" : "PROMISE BROKEN")
                    + ", see " + round.timelineFile();
        }
        progress.accept("Round %d (seed %d), %d of %d faults, %d operations: %s".formatted(
                number, seed, tally.faultCount(), plan.faults(), result.operations(), outcome));
        return result;
    }

    private void save() throws IOException {
        WholeFile.replace(directory.resolve(STATE_FILE),
                Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(new State(plan, tally)));
    }
}
