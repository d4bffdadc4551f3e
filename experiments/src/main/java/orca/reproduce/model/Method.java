package orca.reproduce.model;

import java.time.Duration;
import java.time.temporal.ChronoUnit;

/**
 * What all the figures in one report have in common.
 *
 * @param fsyncDelayMillis what the latency profile adds to each fsync
 * @param linkDelayMicros what it adds to each link, in each direction
 */
public record Method(Scale scale, long seed, int fsyncDelayMillis, int linkDelayMicros) {
    public Duration linkDelay(Profile profile) {
        return Duration.of(profile == Profile.LATENCY ? linkDelayMicros : 0, ChronoUnit.MICROS);
    }

    public int fsyncDelayMillis(Profile profile) {
        return profile == Profile.LATENCY ? fsyncDelayMillis : 0;
    }

    /** The options of {@code orca reproduce} that choose it. */
    public String options() {
        return (scale == Scale.FULL ? "" : "--" + scale + " ") + "--seed " + seed + " --fsync-delay "
                + fsyncDelayMillis + " --link-delay " + linkDelayMicros;
    }
}
