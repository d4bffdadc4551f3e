package orca.faults.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class DriftingClockTest {
    @Test
    void changesItsRateWithoutAJump() {
        var real = new AtomicLong(1_000);
        var percent = new AtomicInteger(8);
        var clock = new DriftingClock(real::get, percent::get);
        assertThat(clock.nanoTime()).isEqualTo(1_000);

        real.addAndGet(100);
        percent.set(-8);
        assertThat(clock.nanoTime()).isEqualTo(1_108);

        real.addAndGet(100);
        assertThat(clock.nanoTime()).isEqualTo(1_200);
    }
}
