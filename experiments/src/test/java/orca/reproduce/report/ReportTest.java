package orca.reproduce.report;

import static orca.reproduce.model.Subject.CAD;
import static orca.reproduce.model.Subject.STRONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import orca.faults.Json;
import orca.reproduce.model.Cell;
import orca.reproduce.model.Method;
import orca.reproduce.model.Metrics;
import orca.reproduce.model.Profile;
import orca.reproduce.model.Reading;
import orca.reproduce.model.Results;
import orca.reproduce.model.Scale;
import orca.reproduce.model.Setting;
import orca.reproduce.model.Slot;
import orca.reproduce.model.State;
import orca.reproduce.model.Subject;
import orca.reproduce.paper.Experiments;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportTest {
    private final State state = State.empty(new Method(Scale.TINY, 1, 2, 250));

    @ParameterizedTest
    @CsvSource({
        "3.4, 3.4, REPRODUCED, ''",
        "3.0, 3.8, REPRODUCED, both sides",
        "1.1, 3.0, SMALLER_GAIN, CPU was the limit: cad and its clients kept the shared cores 95% busy",
        "0.9, 3.0, NOT_REPRODUCED, CPU was the limit",
    })
    void gainIsJudgedOnTheRatiosWithinRuns(double first, double second, Verdict verdict, String reason) {
        Cell strong = Cell.atLeader(STRONG, "A", 10);
        Cell cad = Cell.atLeader(CAD, "A", 10);
        add(strong, 1, Map.of(Metrics.THROUGHPUT, 100.0));
        add(strong, 2, Map.of(Metrics.THROUGHPUT, 1_000.0));
        add(cad, 1, Map.of(Metrics.THROUGHPUT, 100 * first, Metrics.BUSY, 0.95));
        add(cad, 2, Map.of(Metrics.THROUGHPUT, 1_000 * second, Metrics.BUSY, 0.95));
        add(cad, 3, Map.of(Metrics.THROUGHPUT, 1e9, Metrics.BUSY, 0.95));

        Claim claim = claim("table2", "A: CAD is faster");

        assertThat(claim.published()).isEqualTo("3.30x");
        assertThat(claim.verdict()).isEqualTo(verdict);
        assertThat(claim.reason()).contains(reason);
        assertThat(claim("table2", "B: CAD is faster").verdict()).isEqualTo(Verdict.NOT_MEASURED);
    }

    @ParameterizedTest
    @CsvSource({"500, 8.00x", "300, 4.00x", "100, 0.00x"})
    void latencyIsComparedWhereCadFirstReachesImmediatesPeak(double cadAlone, String gain) {
        add(Cell.atLeader(STRONG, "W", 1), 1, Map.of(Metrics.THROUGHPUT, 100.0, Metrics.MEAN, 3.0));
        add(Cell.atLeader(STRONG, "W", 10), 1, Map.of(Metrics.THROUGHPUT, 400.0, Metrics.MEAN, 8.0));
        add(Cell.atLeader(CAD, "W", 1), 1, Map.of(Metrics.THROUGHPUT, cadAlone, Metrics.MEAN, 1.0));
        add(Cell.atLeader(CAD, "W", 10), 1, Map.of(Metrics.THROUGHPUT, 2 * cadAlone, Metrics.MEAN, 2.0));

        assertThat(claim("figure6", "At immediate's peak").measured()).isEqualTo(gain);
    }

    @ParameterizedTest
    @CsvSource({
        "ORCA, 499, 0, 'ORCA, async', TOO_FEW_RUNS",
        "ORCA, 500, 0, 'ORCA, async', REPRODUCED",
        "ORCA, 3, 1, 'ORCA, async', PROMISE_BROKEN",
        "STRONG, 100, 0, strong, REPRODUCED",
        "CLASSIC, 3, 1, sync-ZK-all, REPRODUCED",
        "CLASSIC, 99, 0, sync-ZK-all, TOO_FEW_RUNS",
        "CLASSIC, 100, 0, sync-ZK-all, NOT_REPRODUCED",
    })
    void absenceCountsOnlyAfterEnoughSequences(Subject system, int sequences, int bad, String row, Verdict verdict) {
        IntStream.rangeClosed(1, sequences).forEach(number -> add(new Cell(system, Setting.SEQUENCE, "inserts", 1),
                number, Map.of(Metrics.NON_MONOTONIC, number <= bad ? 1.0 : 0.0)));

        assertThat(claim("table3", row).verdict()).isEqualTo(verdict);
        assertThat(Report.of(state, Experiments.ALL).showsBrokenPromise()).isEqualTo(verdict == Verdict.PROMISE_BROKEN);
    }

    @ParameterizedTest
    @CsvSource({
        "ORCA, writes_acknowledged_and_lost, TOO_FEW_RUNS",
        "ORCA, writes_read_and_lost, PROMISE_BROKEN",
        "ORCA, reads_that_went_back, PROMISE_BROKEN",
        "CLASSIC, writes_acknowledged_and_lost, PROMISE_BROKEN",
        "CLASSIC, servers_left_down, PROMISE_BROKEN",
        "STOCK_3_4, writes_acknowledged_and_lost, NOT_REPRODUCED",
        "STOCK_3_4_NOSYNC, writes_read_and_lost, REPRODUCED",
    })
    void powerCutIsHeldToEachSystemsOwnPromise(Subject system, String cost, Verdict verdict) {
        var values = new HashMap<>(Map.of(Metrics.LEFT_DOWN, 0.0));
        values.put(cost, 1.0);
        add(new Cell(system, Setting.POWER_CUT, "registers", 10), 1, values);

        assertThat(claim("force-sync", system + " ").verdict()).isEqualTo(verdict);
    }

    @Test
    void remoteEnsemblesAreJudgedOnSpeedAndNotOnPowerCuts() {
        Section section = Experiments.ALL.stream().filter(each -> each.name().equals("force-sync")).findFirst()
                .orElseThrow().section(Scale.FULL, new Results(List.of(), Profile.REMOTE));

        assertThat(section.claims()).extracting(Claim::statement)
                .containsExactly("orca is as fast as 3.4.14-nosync", "orca is as fast as 3.9.6-nosync");
    }

    @ParameterizedTest
    @CsvSource({"0, 1000, TOO_FEW_RUNS", "1, 1000, NOT_REPRODUCED", "1, 200000, REPRODUCED"})
    void rarityTakesEnoughTries(double redirected, double gets, Verdict verdict) {
        add(new Cell(STRONG, Setting.DACIAN_LOOPBACK, "read_your_writes", 24), 1,
                Map.of(Metrics.REDIRECTED, redirected, Metrics.READS, gets));

        assertThat(claim("dacian", "strong, loopback: read-your-writes").verdict()).isEqualTo(verdict);
    }

    @Test
    void everyExperimentCopesWithHavingNothing() {
        assertThat(Experiments.ALL).allSatisfy(experiment ->
                assertThat(experiment.section(Scale.FULL, new Results(List.of(), Profile.MACHINE)).claims())
                        .isNotEmpty().allMatch(claim -> claim.verdict() == Verdict.NOT_MEASURED));
    }

    @Test
    void pageHoldsItsLibraryAndKeepsAServersWordsAsData() throws IOException {
        String problem = "</script><img src=x><!-- 100%s";
        state.problems().add(problem);

        String page = Report.of(state, Experiments.ALL).html();

        assertThat(page).contains("Chart.js v4", "MIT License").doesNotContain("<img", "<link", "<script src");
        String data = page.split("id=\"report\">", 2)[1].split("</script>", 2)[0];
        assertThat(Json.MAPPER.readTree(data).at("/problems/0").asString()).isEqualTo(problem);
    }

    private void add(Cell cell, int run, Map<String, Double> values) {
        state.readings().add(new Reading(new Slot(Profile.MACHINE, cell, run), values));
    }

    private Claim claim(String experiment, String start) {
        state.experiments().add(experiment);
        return Report.of(state, Experiments.ALL).parts().get(0).section().claims().stream()
                .filter(claim -> claim.statement().startsWith(start)).findFirst().orElseThrow();
    }
}
