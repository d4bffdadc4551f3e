package orca.reproduce;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class ForecastTest {
    @Test
    void followsThePaceSoFar() {
        var forecast = new Forecast(Duration.ofHours(2));
        assertThat(forecast.remainingAfter(Duration.ZERO)).isEqualTo("2 h 0 min");

        forecast.finished(Duration.ofHours(1));
        forecast.skipped(Duration.ofMinutes(50));
        assertThat(forecast.remainingAfter(Duration.ofHours(2))).isEqualTo("20 min");
    }
}
