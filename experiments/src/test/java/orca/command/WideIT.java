package orca.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import orca.faults.Json;
import orca.wide.Case;
import orca.wide.Cases;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class WideIT {
    @TempDir
    private Path directory;

    /** Of the cases that differ only in size, the smallest. */
    @Test
    void tinyRunMeasuresEveryKindOfCase() throws Exception {
        String cases = "servers-3,sessions-1,keys,values-10b,fsync-10ms,multi,children,watches,churn,lock,idle,tls,"
                + "small" + ("true".equals(System.getenv("CI")) ? ",kazoo" : "");

        JsonNode report = run("--stock none --modes classic --cases " + cases);

        assertThat(report.get("results").findValuesAsString("case")).containsAll(
                Cases.named(List.of(cases.split(",")), 100).stream().map(Case::name).toList());
        assertThat(report.get("results")).allMatch(row -> row.get("median").asDouble() >= 0);
    }

    @Test
    void caseThatTheOldStockCannotRunIsComparedWithTheNew() throws Exception {
        JsonNode report = run("--modes none --cases tls");

        assertThat(report.get("notes")).map(JsonNode::asString)
                .containsExactly("ZooKeeper 3.4.14 cannot run tls: it has no TLS.");
        assertThat(report.at("/results/0/system").asString()).isEqualTo("3.9.6");
        assertThat(report.at("/results/0/ratio").asDouble()).isOne();
    }

    private JsonNode run(String options) throws Exception {
        try (Job compare = Job.orca(directory,
                ("compare --records 100 --warmup 0 --duration 0.1 --rounds 1 --json " + options).split(" "))) {
            assertThat(compare.awaitExit()).as(compare.err()).isZero();
            assertThat(Job.scratch(directory)).isEmptyDirectory();
            JsonNode report = Json.MAPPER.readTree(compare.out());
            assertThat(report.get("complete").asBoolean()).isTrue();
            return report;
        }
    }
}
