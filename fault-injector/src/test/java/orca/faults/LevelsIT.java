package orca.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Short runs of {@code orca faults --levels}. A failed test keeps its run. */
@EnabledOnOs(OS.LINUX)
class LevelsIT {
    private static final List<String> WITH_A_WEAKER_LEVEL =
            List.of("linearizable", "causal", "monotonic", "read-your-writes", "bounded");

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    private Path directory;

    @Test
    void everyLevelHoldsInOrcaMode() {
        var result = run("--levels --mode orca --set orca.flushMs=200 --only power-cut,partition,delay --faults 6",
                1);

        assertThat(result.status()).as(result.output()).isZero();
        WITH_A_WEAKER_LEVEL.forEach(level -> assertThat(result.output()).containsPattern(level + " reads .* held"));
        assertThat(result.output()).containsPattern("eventual reads .* held").containsPattern("durable writes .* held");
    }

    /** A weaker level is free to return fresh data, so one run need not show all five. It usually does. */
    @Test
    void eachCheckerCatchesTheNextWeakerLevel() {
        var uncaught = new ArrayList<>(WITH_A_WEAKER_LEVEL);
        for (int seed = 1; seed <= 8 && !uncaught.isEmpty(); seed++) {
            var result = run("--weaken --mode strong --only delay --faults 10 --pause 5", seed);
            assertThat(result.output()).containsPattern("nothing read is lost .* held");
            uncaught.removeIf(level -> Pattern.compile(level + " reads .* BROKEN").matcher(result.output()).find());
        }

        assertThat(uncaught).isEmpty();
    }

    private Invocation run(String options, int seed) {
        return Invocation.of(Stream.concat(Stream.of(options.split(" ")),
                Stream.of("--seed", "" + seed, "--out", directory.resolve("" + seed).toString()))
                .toArray(String[]::new));
    }
}
