package orca.scenarios.levels;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import orca.faults.ensemble.Ensemble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the example in the manual, and compares its output with the manual's. */
class ExampleIT {

    @Test
    void printsWhatTheManualSays(@TempDir Path directory) throws Exception {
        Path root = Path.of(System.getProperty("orca.root"));
        String page = Files.readString(root.resolve("docs/levels.md"));
        Path source = Files.writeString(directory.resolve("Example.java"), firstBlock(page, "java"));
        Path out = directory.resolve("out");
        Path err = directory.resolve("err");

        try (var ensemble = Ensemble.builder().config("orca.mode", "orca").start()) {
            Process example = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-cp", "orca-client/target/orca-client.jar:orca-client/target/lib/*", source.toString(),
                    ensemble.connectString())
                    .directory(root.toFile()).redirectOutput(out.toFile()).redirectError(err.toFile()).start();
            try {
                assertThat(example.waitFor(2, TimeUnit.MINUTES)).isTrue();
                assertThat(example.exitValue()).as(Files.readString(err)).isZero();
            } finally {
                example.destroyForcibly();
            }
        }

        assertThat(Files.readString(out)).isEqualTo(firstBlock(page, "text"));
    }

    private static String firstBlock(String page, String language) {
        Matcher block = Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL).matcher(page);
        assertThat(block.find()).as("a block of " + language).isTrue();
        return block.group(1);
    }
}
