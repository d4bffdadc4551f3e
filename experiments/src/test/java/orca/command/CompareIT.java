package orca.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import orca.faults.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class CompareIT {
    @TempDir
    private Path directory;

    @Test
    void tinyComparisonMeasuresEverySystemOnEveryLoad() throws Exception {
        try (Job compare = compare(
                "--modes orca --stock 3.4.14 --servers 3 --workloads F,Dx10 --warmup 1 --duration 1 --json "
                        + "--records 200 --rounds 2 --ceiling")) {
            assertThat(compare.awaitExit()).as(compare.err()).isZero();

            JsonNode rows = Json.MAPPER.readTree(compare.out()).get("results");
            assertThat(rows).map(row -> row.get("load").asString() + " " + row.get("system").asString())
                    .containsExactly("F 3.4.14", "F orca", "F ceiling", "Dx10 3.4.14", "Dx10 orca", "Dx10 ceiling");
            assertThat(rows).allSatisfy(row -> {
                assertThat(row.get("errors")).isEmpty();
                assertThat(row.get("rounds")).hasSize(2);
                assertThat(row.get("ratio").asDouble()).isPositive();
                assertThat(row.get("serverCpuMicrosPerOp").asDouble()).isPositive();
                assertThat(row.get("p50Micros").asDouble()).isBetween(1.0, row.get("p99Micros").asDouble());
            });
            assertThat(rows.at("/0/readsWaitedShare").isNull()).isTrue();
            assertThat(rows.at("/1/readsWaitedShare").asDouble()).isStrictlyBetween(0.0, 1.0);
            assertThat(compare.err()).contains("Rehearsal", "Trial 2 of 3, ORCA orca");
            assertThat(Job.scratch(directory)).isEmptyDirectory();
        }
    }

    @Test
    void serverThatDiesIsReportedAndCostsOnlyItsOwnTrial() throws Exception {
        try (Job compare = compare("--modes none --stock 3.4.14-nosync,3.9.6 --servers 1 --sessions 1 --workloads W "
                + "--warmup 0 --duration 3 --records 100")) {
            compare.awaitOutput("Trial 1");
            await().atMost(Duration.ofMinutes(1)).until(compare::children, servers -> !servers.isEmpty())
                    .forEach(ProcessHandle::destroyForcibly);

            assertThat(compare.awaitExit()).isOne();
            assertThat(compare.out()).startsWith("| Load | System").containsPattern("W +\\| ZooKeeper 3.9.6 .* 1.00x")
                    .contains("- Trial 1 of 2, ZooKeeper 3.4.14, forceSync=no, was abandoned", "server 1");
        }
    }

    @Test
    void controlCLeavesTheFiguresSoFarAndNothingElse() throws Exception {
        try (Job compare = compare(
                "--quick --servers 1 --records 100 --warmup 0 --duration 1 --rounds 100 --out out")) {
            compare.awaitOutput("  W +orca");
            List<ProcessHandle> servers = compare.children();

            compare.pressControlC();

            assertThat(compare.awaitExit()).isEqualTo(130);
            assertThat(servers).isNotEmpty().noneMatch(ProcessHandle::isAlive);
            assertThat(Job.scratch(directory)).isEmptyDirectory();
            assertThat(List.of(compare.out(), Files.readString(directory.resolve("out/report.md")))).allSatisfy(
                    report -> assertThat(report).containsPattern("W +\\| ZooKeeper 3.4.14").contains("incomplete"));
            assertThat(compare.err()).doesNotContain("abandoned", "Exception");
        }
    }

    private Job compare(String options) throws IOException {
        return Job.orca(directory, ("compare " + options).split(" "));
    }
}
