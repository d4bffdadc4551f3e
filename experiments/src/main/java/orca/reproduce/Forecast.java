package orca.reproduce;

import java.time.Duration;

/** The time that is left: the guesses for what remains, scaled by how the guesses so far have turned out. */
final class Forecast {
    /** As if this much had gone exactly as guessed, so that the first measurement does not sway it. */
    private static final Duration PRIOR = Duration.ofSeconds(30);

    private Duration left;
    private Duration done = PRIOR;

    Forecast(Duration total) {
        left = total;
    }

    synchronized void finished(Duration guess) {
        done = done.plus(guess);
        skipped(guess);
    }

    synchronized void skipped(Duration guess) {
        left = left.minus(guess);
    }

    synchronized String remainingAfter(Duration elapsed) {
        long seconds = Math.round(left.toMillis() / 1e3 * elapsed.plus(PRIOR).toMillis() / done.toMillis());
        return seconds < 100 ? seconds + " s" : seconds < 3_600 ? Math.round(seconds / 60.0) + " min"
                : seconds / 3_600 + " h " + seconds % 3_600 / 60 + " min";
    }
}
