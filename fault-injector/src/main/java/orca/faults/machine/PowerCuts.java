package orca.faults.machine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import orca.faults.ensemble.EnsembleException;
import orca.faults.ensemble.ExitHook;
import org.apache.commons.io.FileUtils;

/** How a power cut is brought about. */
public enum PowerCuts {
    REAL("real (ext4 on a loop device, shut down without a flush)"),
    TRACKED("stand-in (a Java agent tracks what was fsynced)");

    private final String description;

    PowerCuts(String description) {
        this.description = description;
    }

    public String description() {
        return description;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** {@link #REAL} if a trial cut succeeds on this machine. */
    public static PowerCuts bestAvailable() throws IOException {
        Path trial = Files.createTempDirectory("orca-trial-");
        var cleanUp = new ExitHook(() -> {
            synchronized (trial) {
                Machines.releaseDisk(trial.resolve("data"));
                FileUtils.deleteQuietly(trial.toFile());
            }
        });
        try (cleanUp) {
            synchronized (trial) {
                new LoopDisk(trial.resolve("data")).cutPower();
            }
            return REAL;
        } catch (EnsembleException notAllowed) {
            return TRACKED;
        }
    }
}
