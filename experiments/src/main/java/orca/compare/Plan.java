package orca.compare;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What a comparison runs. Everything but the contenders is the same for every trial.
 *
 * @param warmUp per ensemble, shared among the loads
 * @param duration of each measurement
 */
public record Plan(List<Contender> contenders, List<Load> loads, int servers, int sessions, int records,
        Duration warmUp, Duration duration, int rounds, int heapMegabytes) {
    static final String LOG_LEVEL = "WARN";
    static final Map<String, String> SERVER_CONFIG = Map.of("snapCount", "100000");

    private static final Duration LONGEST_REHEARSAL = Duration.ofSeconds(30);

    List<String> serverJvmOptions() {
        return List.of("-Xms" + heapMegabytes + "m", "-Xmx" + heapMegabytes + "m", "-XX:+UseSerialGC",
                "-XX:+ExitOnOutOfMemoryError");
    }

    /**
     * A warm-up whose purpose is to compile the client, which every trial shares: without it the first contender alone
     * would pay for that. A standalone server that skips fsync gives the client the most calls in the time.
     */
    Plan rehearsal() {
        Duration length = warmUp.compareTo(LONGEST_REHEARSAL) < 0 ? warmUp : LONGEST_REHEARSAL;
        return new Plan(List.of(Contender.BASE_NO_SYNC), loads, 1, sessions, records, length, Duration.ZERO, 1,
                heapMegabytes);
    }

    /** The time under load, without that of starting servers and inserting records. */
    Duration timeUnderLoad() {
        Duration trial = warmUp.plus(duration.multipliedBy(loads.size()));
        return rehearsal().warmUp().plus(trial.multipliedBy((long) rounds * contenders.size()));
    }
}
