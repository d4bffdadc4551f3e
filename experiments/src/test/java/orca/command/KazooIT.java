package orca.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A client that shares no code with the Java one. */
class KazooIT {
    @TempDir
    private Path directory;

    @Test
    void orcaModeServesKazoo() throws Exception {
        try (var probe = new Job(directory, Map.of(), List.of("python3", "-c", "import kazoo"))) {
            assumeTrue(probe.awaitExit() == 0 || "true".equals(System.getenv("CI")),
                    "python3 cannot import kazoo; to run this test: pip install kazoo");
        }
        String script = Job.ROOT.resolve("experiments/src/test/python/kazoo_checks.py").toString();

        try (Job up = Job.orca(directory, "up", "--mode", "orca");
                var checks = new Job(directory, Map.of(), List.of("python3", script, up.awaitConnectString()))) {
            assertThat(checks.awaitExit()).as(checks.err()).isZero();
            assertThat(checks.err()).containsPattern("Ran [1-9]\\d* tests");
        }
    }
}
