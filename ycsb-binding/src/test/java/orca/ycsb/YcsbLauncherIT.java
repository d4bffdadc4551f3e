package orca.ycsb;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the packaged binding as the manual says to, under YCSB's launcher, which checks every value that it reads. */
class YcsbLauncherIT {
    private static final Path MODULE = Path.of(System.getProperty("orca.root"), "ycsb-binding");

    @TempDir
    private static Path directory;
    private static EmbeddedServer server;

    @BeforeAll
    static void load() throws Exception {
        server = EmbeddedServer.start(directory);

        assertThat(ycsb("-load", StandardWorkload.A)).containsExactly("[INSERT], Return=OK, 50");
        assertThat(server.childrenOf("/ycsb")).isEqualTo(50);
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @ParameterizedTest
    @CsvSource({
        "W, UPDATE",
        "A, READ UPDATE VERIFY",
        "B, READ UPDATE VERIFY",
        "C, READ VERIFY",
        "D, READ INSERT VERIFY",
        "F, READ UPDATE VERIFY",
    })
    void everyOperationOfAShippedWorkloadSucceeds(StandardWorkload workload, String operations) throws Exception {
        List<String> outcomes = ycsb("-t", workload);

        assertThat(outcomes).map(line -> line.replaceAll("\\[(\\w+)], Return=OK, \\d+", "$1"))
                .containsExactlyInAnyOrder(operations.split(" "));
        assertThat(workload.properties()).containsEntry("fieldlength", "1000");
    }

    /** Returns the lines of YCSB's report that count outcomes. */
    private static List<String> ycsb(String phase, StandardWorkload workload) throws Exception {
        Path report = directory.resolve("report");
        Process launcher = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-XX:TieredStopAtLevel=1",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp", "target/ycsb-binding.jar" + File.pathSeparator + "target/lib/*", "site.ycsb.Client", phase,
                "-db", "orca.ycsb.ZooKeeperBinding", "-threads", "2",
                "-P", "workloads/workload" + workload.name().toLowerCase(Locale.ROOT),
                "-p", "zookeeper.connectString=" + server.address() + "/ycsb",
                "-p", "recordcount=50", "-p", "operationcount=400", "-p", "dataintegrity=true")
                .directory(MODULE.toFile()).redirectErrorStream(true).redirectOutput(report.toFile()).start();
        try {
            assertThat(launcher.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            launcher.destroyForcibly();
        }
        assertThat(report).content().contains("[OVERALL], Throughput").doesNotContain("Exception");
        return Files.readAllLines(report).stream().filter(line -> line.contains("Return=")).toList();
    }
}
