package orca.reproduce.model;

import java.math.BigDecimal;
import java.util.List;

/** The names of the values in a {@link Reading}. */
public final class Metrics {
    public static final String THROUGHPUT = "ops_per_second";
    public static final String MEAN = "mean_ms";
    /** The share of this machine's cores that the servers and the clients used. */
    public static final String BUSY = "cores_busy_share";
    public static final String WAITED = "reads_waited_share";
    public static final String FLUSHES = "leader_flushes_per_op";
    public static final String CLIENT_ROUND_TRIP = "client_round_trip_ms";
    /** A {@code sync} at an idle follower. */
    public static final String PEER_ROUND_TRIP = "peer_round_trip_ms";

    /** What {@link #latency} is of. */
    public static final String READ = "read";
    public static final String WRITE = "write";
    /** Prefixes of those, where clients are at several sites. */
    public static final String NEAR_LEADER = "near_leader_";
    public static final String NEAR_FOLLOWERS = "near_followers_";
    public static final List<Double> PERCENTILES = List.of(1.0, 5.0, 10.0, 25.0, 50.0, 75.0, 90.0, 95.0, 99.0, 99.9);

    public static final String READS = "reads";
    public static final String WRITES = "writes";
    public static final String WENT_BACK = "reads_that_went_back";
    public static final String OLD = "reads_old";
    public static final String LATEST = "reads_latest";

    /** 1 if any read of a failure sequence went back, and otherwise 0. */
    public static final String NON_MONOTONIC = "non_monotonic";
    public static final String CRASHES = "crashes";
    public static final String DELAYS = "delays";
    public static final String DELAYS_WITH_LEASE = "delays_of_a_lease_holder";

    public static final String LOST = "writes_acknowledged_and_lost";
    public static final String READ_AND_LOST = "writes_read_and_lost";
    public static final String WENT_BACK_BEFORE = "reads_that_went_back_before_the_cut";
    public static final String LEFT_DOWN = "servers_left_down";
    /** 1 for a real power cut, and 0 for the stand-in. */
    public static final String REAL_CUT = "real_power_cut";

    public static final String REDIRECTED = "reads_redirected";

    private Metrics() {}

    public static String latency(String calls, double percentile) {
        return calls + "_p" + BigDecimal.valueOf(percentile).stripTrailingZeros().toPlainString() + "_ms";
    }

    public static String median(String calls) {
        return latency(calls, 50);
    }
}
