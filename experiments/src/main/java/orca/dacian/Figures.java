package orca.dacian;

/**
 * What was measured under one load.
 *
 * @param meanMillis like the percentiles, over gets and puts together
 * @param redirected the gets that a server sent on because it was behind
 * @param leaderShare the share of the gets that the leader answered
 * @param awayOpsPerSecond of the clients at the followers' sites alone, whose loops a distant leader slows so much that
 *     the others' operations outnumber theirs. On loopback, where there are no sites, it is of all clients
 * @param awayMeanMillis of those same clients
 */
public record Figures(double opsPerSecond, double meanMillis, double p50Millis, double p99Millis, long gets,
        long redirected, double leaderShare, double awayOpsPerSecond, double awayMeanMillis) {}
