package orca.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import orca.ycsb.Outcomes;
import org.junit.jupiter.api.Test;
import site.ycsb.Status;

class FiguresTest {
    private static final Meters USED = new Meters(Duration.ofMillis(5), Duration.ofMillis(1), 40, 10);

    private final Tally tally = new Tally();

    @Test
    void failedOperationsAddNothingToThroughputOrLatency() {
        var session = new Tally();
        for (int micros = 1; micros <= 99; micros++) {
            session.record(Status.OK, micros * 1000L, false);
        }
        session.record(Status.NOT_FOUND, 100_000, true);
        session.record(Status.NOT_FOUND, 1, false);
        session.record(Outcomes.SESSION_EXPIRED, 1, true);
        tally.record(Outcomes.SESSION_EXPIRED, 1, false);
        tally.add(session);

        assertThat(Figures.of(tally, Duration.ofSeconds(2), USED)).isEqualTo(
                new Figures(50, 50, 99, 50, 10, 0.25, 1, Map.of("NOT_FOUND", 1L, "SESSIONEXPIRED", 2L)));
    }

    @Test
    void loadWithoutOneSuccessHasNoFigures() {
        tally.record(Outcomes.SESSION_EXPIRED, 1, false);

        assertThatThrownBy(() -> Figures.of(tally, Duration.ofSeconds(1), USED)).hasMessageContaining("SESSIONEXPIRED");
    }
}
