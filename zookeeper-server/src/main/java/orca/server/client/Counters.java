package orca.server.client;

import java.util.Map;

/** Counts for the life of the process. The lock on the server's state guards them. */
public final class Counters {
    long readsServed;
    /** Reads that took a barrier, or whose answer was held for the durable-index. */
    long readsWaited;
    long barriers;
    private long flushRounds;

    public void countFlushRound() {
        flushRounds++;
    }

    public void report(Map<String, Object> metrics) {
        metrics.put("orca_reads_served", readsServed);
        metrics.put("orca_reads_waited", readsWaited);
        metrics.put("orca_barriers", barriers);
        metrics.put("orca_flush_rounds", flushRounds);
    }
}
