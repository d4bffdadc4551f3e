package orca.dacian;

/**
 * What was measured under one load.
 *
 * @param meanMillis like the percentiles, over gets and puts together
 * @param redirected the gets that a server sent on because it was behind
 * @param leaderShare the share of the gets that the leader answered
 */
public record Figures(double opsPerSecond, double meanMillis, double p50Millis, double p99Millis, long gets,
        long redirected, double leaderShare) {}
