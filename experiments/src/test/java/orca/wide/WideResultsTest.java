package orca.wide;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import orca.cad.Mode;
import orca.compare.Contender;
import orca.compare.Figures;
import orca.compare.Machine;
import orca.wide.Reading.Unit;
import org.junit.jupiter.api.Test;

class WideResultsTest {
    private static final Contender OLD = Contender.BASE;
    private static final Contender NEW = Contender.STOCK.get(2);
    private static final Contender CLASSIC = Contender.of(Mode.CLASSIC, Map.of());

    private final List<Case> cases = Cases.named(List.of("lock", "small-heap"), 10_000);
    private final Case lock = cases.get(0);
    private final Case heap = cases.get(1);
    private final WideResults results = new WideResults(new WidePlan(List.of(OLD, NEW, CLASSIC), cases, 10_000,
            Duration.ofSeconds(30), Duration.ofSeconds(1), 1, List.of()), new Machine(2, 24_000, "Linux", "17"));

    @Test
    void ratioIsToTheBetterStockAndAboveOneIsBetter() {
        results.skip(lock, OLD, "it is too old");
        add(lock, NEW, 200);
        add(lock, CLASSIC, 500);
        add(heap, OLD, 400);
        add(heap, NEW, 600);
        add(heap, CLASSIC, 500);

        assertThat(report()).contains("| ops/s | n/a | 200 | 500 | 2.50x |", "| 400 | 600 | 500 | 0.80x |",
                "- ZooKeeper 3.4.14 cannot run lock: it is too old.").doesNotContain("incomplete");
    }

    @Test
    void thereIsNoRatioWhileAStockThatMayBeBetterIsMissing() {
        add(heap, NEW, 600);
        add(heap, CLASSIC, 500);

        assertThat(report()).contains("| - | 600 | 500 | - |", "incomplete");
    }

    @Test
    void systemThatGainsInEveryRoundIsPointedOut() {
        List.of(100, 120, 140).forEach(rate -> add(lock, NEW, rate));
        List.of(100, 150, 140).forEach(rate -> add(lock, CLASSIC, rate));

        assertThat(report()).endsWith("still compiling:\n\n- ZooKeeper 3.9.6: lock\n");
    }

    @Test
    void failedOperationLeavesNoFigure() {
        var figures = new Figures(100, 1, 1, 1, 1, null, 0, Map.of("WRONG_ANSWER", 1L));

        assertThatThrownBy(() -> Reading.of(figures)).hasMessageContaining("WRONG_ANSWER=1");
    }

    @Test
    void nameChoosesByWholeWords() {
        assertThat(Cases.named(List.of("Sessions-100", "keys"), 10_000)).map(Case::name)
                .containsExactly("sessions-100", "keys-uniform", "keys-hot");
    }

    private void add(Case of, Contender contender, double value) {
        Unit unit = of.compared().get(0);
        results.add(of, contender, List.of(new Reading(unit, value)));
    }

    private String report() {
        return results.markdown().replaceAll(" +", " ");
    }
}
