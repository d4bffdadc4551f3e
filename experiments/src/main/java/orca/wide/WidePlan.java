package orca.wide;

import java.time.Duration;
import java.util.List;
import orca.compare.Contender;

/**
 * What a run of the wide cases measures.
 *
 * @param records scales every case: its records, children, watches, trees and {@code snapCount}
 * @param warmUp of the ensembles that need most; the others get a share of it
 * @param duration of each measurement
 */
public record WidePlan(List<Contender> contenders, List<Case> cases, int records, Duration warmUp, Duration duration,
        int rounds, List<String> jvmOptions) {
    static final int SESSIONS = 10;

    int snapCount() {
        return 10 * records;
    }
}
