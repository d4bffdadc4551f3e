package orca.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import orca.faults.Json;
import orca.reproduce.model.Profile;
import orca.reproduce.model.Results;
import orca.reproduce.model.State;
import org.junit.jupiter.api.io.TempDir;

/** Tiny runs of {@code orca reproduce}. Each has a system or two: the others would run no further code. */
abstract class ReproduceRuns {
    /** The experiments that only put load on an ensemble. */
    static final List<String> LOADS =
            List.of("figure6", "table2", "figures7-8", "figure9", "figure10a", "figure10b", "figure12", "table4");
    /** The first sequence of this seed delays followers for 800 ms, which even a busy machine does not outlast. */
    private static final String METHOD = "--seed 10 --fsync-delay 5 --link-delay 1000";

    @TempDir
    private Path directory;

    static boolean isServer(ProcessHandle process) {
        return process.info().commandLine().orElse("").contains("QuorumPeerMain");
    }

    /** Returns the progress lines. */
    String finish(String options) throws IOException, InterruptedException {
        try (Job job = reproduce(options)) {
            assertThat(job.awaitExit()).as(job.err() + job.out()).isZero();
            assertNothingIsLeft();
            return job.err();
        }
    }

    void assertNothingIsLeft() throws IOException {
        assertThat(Job.scratch(directory)).isEmptyDirectory();
        assertThat(Files.readString(Path.of("/proc/mounts"))).doesNotContain(directory.toString());
    }

    Job reproduce(String options) throws IOException {
        return Job.orca(directory, ("reproduce --tiny --out out " + METHOD + " " + options).split(" "));
    }

    Results results(Profile profile) throws IOException {
        return new Results(Json.MAPPER.readValue(out("results.json").toFile(), State.class).readings(), profile);
    }

    List<String> reportedExperiments() throws IOException {
        return Json.MAPPER.readTree(out("report.json").toFile()).findValuesAsString("experiment");
    }

    Path out(String name) {
        return directory.resolve("out").resolve(name);
    }
}
