package orca.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs a copy of {@code bin/orca} in a toy checkout, through a link, with stand-ins for Maven and Java. */
class LauncherScriptIT {
    private Path directory;
    private Path checkout;

    @BeforeEach
    void makeCheckout(@TempDir Path temporary) throws IOException {
        directory = temporary.toRealPath();
        checkout = directory.resolve("my checkout");
        for (String file : List.of("pom.xml", "experiments/pom.xml", "experiments/src/main/A.java",
                "experiments/src/test/ATest.java", "docs/page.md")) {
            write(checkout.resolve(file), "");
        }
        Files.copy(Job.ROOT.resolve("bin/orca"), Files.createDirectory(checkout.resolve("bin")).resolve("orca"),
                StandardCopyOption.COPY_ATTRIBUTES);
        Files.createSymbolicLink(directory.resolve("link"), Path.of("my checkout/bin/orca"));
        tool("java", "printf '[%s]' \"$@\"");
        tool("mvn", "echo MAVEN; mkdir -p experiments/target; touch experiments/target/orca-command.jar");
    }

    @Test
    void firstUseBuildsAndArgumentsArriveAsTyped() throws Exception {
        try (Job job = start()) {
            assertThat(job.awaitExit()).isZero();
            assertThat(job.err()).contains("MAVEN");
            assertThat(job.out()).doesNotContain("MAVEN").contains("[-Dorca.root=" + checkout + "]")
                    .endsWith("[up][a b][*]");
        }
    }

    @Test
    void onlyANewerSourceBuildsAgain() throws Exception {
        assertThat(builds()).isTrue();
        assertThat(builds()).isFalse();

        edit("docs/page.md");
        edit("experiments/src/test/ATest.java");
        assertThat(builds()).isFalse();

        edit("experiments/src/main/A.java");
        assertThat(builds()).isTrue();
    }

    @Test
    void failedBuildRunsNothingAndIsTriedAgain() throws Exception {
        builds();
        edit("pom.xml");
        tool("mvn", "echo MAVEN; exit 1");

        for (int attempt = 0; attempt < 2; attempt++) {
            try (Job job = start()) {
                assertThat(job.awaitExit()).isOne();
                assertThat(job.err()).contains("MAVEN", "the build failed");
                assertThat(job.out()).isEmpty();
            }
        }
    }

    @Test
    void signalDuringTheBuildStopsMaven() throws Exception {
        tool("mvn", "echo MAVEN; exec sleep 600");
        try (Job job = start()) {
            job.awaitOutput("MAVEN");
            List<ProcessHandle> maven = job.children();

            job.signal("TERM");

            assertThat(job.awaitExit()).isEqualTo(143);
            assertThat(maven).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        }
    }

    private boolean builds() throws Exception {
        try (Job job = start()) {
            assertThat(job.awaitExit()).isZero();
            return job.err().contains("MAVEN");
        }
    }

    private Job start() throws IOException {
        return new Job(directory, Map.of("JAVA_HOME", directory.toString(), "ORCA_NO_BUILD", "",
                "PATH", directory.resolve("bin") + File.pathSeparator + System.getenv("PATH")),
                List.of("./link", "up", "a b", "*"));
    }

    private void edit(String file) throws IOException {
        Files.setLastModifiedTime(checkout.resolve(file), FileTime.from(Instant.now().plusSeconds(60)));
    }

    private void tool(String name, String script) throws IOException {
        Path tool = directory.resolve("bin").resolve(name);
        write(tool, "#!/bin/sh\n" + script + "\n");
        assertThat(tool.toFile().setExecutable(true)).isTrue();
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
