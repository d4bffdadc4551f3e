package orca.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Short runs. Power cuts are real as root, and tracked otherwise. A failed test keeps its run. */
@EnabledOnOs(OS.LINUX)
class FaultsIT {
    /** So late a background flush that a power cut is sure to find reads of unflushed writes, unless reads wait. */
    private static final String LAZY_FLUSH_AND_POWER_CUTS =
            " --set orca.flushMs=500 --only power-cut --faults 6 --seed 2";

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path directory;

    @Test
    void orcaKeepsItsPromisesUnderAMixOfFaults() {
        assertHeld(run("--mode orca --faults 20 --seed 1"), 20);
    }

    @Test
    void orcaLosesNoReadToTrackedPowerCutsAndResumesWhereItStopped() throws IOException {
        assertHeld(run("--mode orca --power-cuts tracked" + LAZY_FLUSH_AND_POWER_CUTS), 6);
        Path state = directory.resolve("run.json");
        Files.writeString(state, Files.readString(state).replace("\"faults\" : 6", "\"faults\" : 7"));

        var resumed = Invocation.of("resume", directory.toString());

        assertHeld(resumed, 7);
        assertThat(resumed.output()).contains("Round 2 (seed 3)").doesNotContain("Round 1");
    }

    @Test
    void theSameCheckersFlagWeak() throws IOException {
        var result = run("--mode weak --hold-to orca" + LAZY_FLUSH_AND_POWER_CUTS);

        assertThat(result.status()).as(result.output()).isEqualTo(1);
        assertThat(result.output()).containsPattern("nothing read is lost .* BROKEN");
        Path round = directory.resolve("round-1");
        assertThat(Files.readString(round.resolve("timeline.html"))).contains("Seed 2", "nothing read is lost");
        assertThat(round.resolve("server-1/server.log")).isNotEmptyFile();
        assertThat(Files.readString(Path.of("/proc/mounts"))).doesNotContain(directory.toString());
    }

    private Invocation run(String options) {
        return Invocation.of(Stream.concat(Stream.of(options.split(" ")), Stream.of("--out", directory.toString()))
                .toArray(String[]::new));
    }

    private static void assertHeld(Invocation result, int faults) {
        assertThat(result.status()).as(result.output()).isZero();
        assertThat(result.output()).contains("\n" + faults + " faults")
                .containsPattern("no read, by any client, goes back .* held")
                .containsPattern("nothing read is lost .* held");
    }
}
