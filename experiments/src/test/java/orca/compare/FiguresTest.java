package orca.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.Map;
import orca.load.Outcome;
import orca.load.Tally;
import org.apache.zookeeper.KeeperException.Code;
import org.junit.jupiter.api.Test;

class FiguresTest {
    private static final Meters USED = new Meters(Duration.ofMillis(5), Duration.ofMillis(1), 40, 10);
    private static final Outcome EXPIRED = Outcome.of(Code.SESSIONEXPIRED.intValue());

    private final Tally tally = new Tally();

    @Test
    void failedOperationsAddNothingToThroughputOrLatency() {
        var session = new Tally();
        for (int micros = 1; micros <= 99; micros++) {
            session.record(Outcome.OK, micros * 1000L);
        }
        session.record(Outcome.STALE, 100_000);
        session.record(Outcome.of(Code.OK.intValue(), false), 1);
        session.record(EXPIRED, 1);
        tally.record(EXPIRED, 1);
        tally.add(session);

        assertThat(Figures.of(tally, Duration.ofSeconds(2), USED)).isEqualTo(
                new Figures(50, 50, 99, 50, 10, 0.25, 1, Map.of("WRONG_ANSWER", 1L, "SESSIONEXPIRED", 2L)));
    }

    @Test
    void loadWithoutOneSuccessHasNoFigures() {
        tally.record(EXPIRED, 1);

        assertThatThrownBy(() -> Figures.of(tally, Duration.ofSeconds(1), USED)).hasMessageContaining("SESSIONEXPIRED");
    }
}
