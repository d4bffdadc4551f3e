package orca.command;

import static orca.reproduce.model.Subject.ORCA;
import static orca.reproduce.model.Subject.WEAK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import orca.reproduce.model.Cell;
import orca.reproduce.model.Metrics;
import orca.reproduce.model.Profile;
import orca.reproduce.model.Results;
import orca.reproduce.model.Setting;
import orca.reproduce.model.Subject;
import orca.reproduce.paper.Experiments;
import orca.reproduce.report.Experiment;
import org.junit.jupiter.api.Test;

class ReproduceFaultsIT extends ReproduceRuns {
    @Test
    void everyOtherExperimentRunsAndOnlyWeakGoesBack() throws Exception {
        finish("--profiles machine --systems orca table3 force-sync");
        finish("--profiles machine --systems weak,linearizable table3 dacian");

        assertThat(reportedExperiments()).hasSameElementsAs(
                Experiments.ALL.stream().map(Experiment::name).filter(name -> !LOADS.contains(name)).toList());
        assertThat(out("report.html")).content().contains("Table 3: failure sequences");
        assertThat(out("results.csv")).content().contains("\nmachine,orca,beside-stock,A,10,1,ops_per_second,");
        assertOnlyWeakWentBack(results(Profile.MACHINE));
    }

    @Test
    void controlCLeavesNothingAndTheSameCommandResumes() throws Exception {
        String options = "force-sync --systems 3.4.14-nosync --profiles latency";
        try (Job job = reproduce(options)) {
            job.awaitOutput("Step 2 of 2: 3.4.14-nosync, power-cut, profile latency, run 1; about .* left");
            List<ProcessHandle> servers = await().atMost(Duration.ofMinutes(1)).until(() -> job.children().stream()
                    .filter(ReproduceRuns::isServer).toList(), started -> started.size() == 3);
            job.pressControlC();

            assertThat(job.awaitExit()).isEqualTo(130);
            assertThat(servers).noneMatch(ProcessHandle::isAlive);
            assertThat(job.err()).doesNotContain("failed", "Exception");
        }
        assertNothingIsLeft();
        assertThat(out("report.html")).exists();

        assertThat(finish(options)).contains("1 measurement to make, 1 made earlier");
        Results results = results(Profile.LATENCY);
        assertThat(results.runs(new Cell(Subject.STOCK_3_4_NOSYNC, Setting.BESIDE_STOCK, "A", 10))).isOne();
        assertThat(results.of(powerCut(Subject.STOCK_3_4_NOSYNC), Metrics.READ_AND_LOST).sum()).isPositive();
    }

    private static void assertOnlyWeakWentBack(Results results) {
        Function<Subject, Cell> sequences = system -> new Cell(system, Setting.SEQUENCE, "inserts", 1);
        assertThat(results.of(sequences.apply(WEAK), Metrics.NON_MONOTONIC).sum()).isPositive();
        assertThat(results.of(sequences.apply(ORCA), Metrics.NON_MONOTONIC).values()).isEqualTo(Map.of(1, 0.0, 2, 0.0));
        assertThat(results.of(sequences.apply(ORCA), Metrics.DELAYS_WITH_LEASE).sum()).isPositive();

        assertThat(results.of(powerCut(ORCA), Metrics.WRITES).sum()).isPositive();
        assertThat(results.of(powerCut(ORCA), Metrics.READ_AND_LOST).values()).isEqualTo(Map.of(1, 0.0));
    }

    private static Cell powerCut(Subject system) {
        return new Cell(system, Setting.POWER_CUT, "registers", 10);
    }
}
