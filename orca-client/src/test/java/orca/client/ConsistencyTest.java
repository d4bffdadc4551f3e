package orca.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import orca.cad.Mode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConsistencyTest {
    private static final List<String> NAMES = List.of("ensemble", "eventual", "causal", "monotonic",
            "read-your-writes", "linearizable", "bounded:250");

    @Test
    void namesParseBack() {
        assertThat(NAMES.stream().map(Consistency::parse).map(Consistency::toString)).isEqualTo(NAMES);
        assertThat(Consistency.parse(" Bounded:250 ")).isEqualTo(Consistency.bounded(Duration.ofMillis(250)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "strong", "bounded", "bounded:-1", "bounded:1s", "bounded:99999999999"})
    void otherTextIsRefused(String text) {
        assertThatThrownBy(() -> Consistency.parse(text)).isInstanceOf(IllegalArgumentException.class);
    }

    @ParameterizedTest
    @CsvSource({"STRONG, true, 7", "LINEARIZABLE, true, 7", "ORCA, true, 7", "CLASSIC, true, 5", "CLASSIC, false, 2",
        "WEAK, true, 2"})
    void eachModeOffersTheLevelsThatItCanKeep(Mode mode, boolean forceSync, int offered) {
        assertThat(NAMES.stream().filter(name -> Consistency.parse(name).obstacleIn(mode, forceSync).isEmpty()))
                .isEqualTo(NAMES.subList(0, offered));
    }
}
