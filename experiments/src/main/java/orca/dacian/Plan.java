package orca.dacian;

import java.time.Duration;
import java.util.List;
import orca.cad.Mode;
import orca.client.Consistency;
import orca.text.Text;

/**
 * What {@link Dacian} runs: every load, on three fresh servers for each mode and delay.
 *
 * @param delays one-way, between any two of the three sites. Zero is plain loopback, with no proxy
 * @param clients each has one request in flight. They are spread evenly over the sites
 * @param warmUp per ensemble, shared among the loads
 * @param duration of each load
 */
public record Plan(List<Mode> modes, List<Duration> delays, int clients, Duration warmUp, Duration duration) {
    /** Under five minutes. */
    public static final Plan STANDARD = new Plan(List.of(Mode.STRONG, Mode.LINEARIZABLE),
            List.of(Duration.ZERO, Duration.ofMillis(5)), 24, Duration.ofSeconds(25), Duration.ofSeconds(4));

    static final int SERVERS = 3;
    static final int KEYS = 1_000;
    static final int VALUE_BYTES = 100;

    public Plan {
        for (Mode mode : modes) {
            Consistency.LINEARIZABLE.obstacleIn(mode, true).ifPresent(obstacle -> {
                throw new IllegalArgumentException("the experiments need linearizable reads, and " + obstacle);
            });
        }
        if (modes.isEmpty() || delays.isEmpty()) {
            throw new IllegalArgumentException("there is nothing to run without a mode and a delay");
        }
    }

    String describe() {
        return Text.format("%d servers, %s, %s of %d bytes, %d s of warm-up and %d s for each load", SERVERS,
                Text.count(clients, "closed-loop client"), Text.count(KEYS, "key"), VALUE_BYTES, warmUp.toSeconds(),
                duration.toSeconds());
    }
}
