package orca.wide;

import java.time.Duration;
import java.util.ArrayList;
import orca.compare.Jvm;
import orca.compare.Plan;

/** A kind of ensemble. Each system starts and warms one for all the cases that can share it. */
enum Bench {
    SHARED("3 servers", 3, 512, 0, 1),
    /** One JVM has the compiler's threads to itself, and gets the most calls. */
    ONE_SERVER("1 server", 1, 512, 0, 1 / 4.0),
    FIVE_SERVERS("5 servers", 5, 512, 0, 1),
    TLS("3 servers with TLS", 3, 512, 0, 1),
    /** Stock keeps its last 500 transactions in memory, each up to three times. The work is mostly copying. */
    LARGE_VALUES("3 servers for large values", 3, 3072, 0, 1 / 3.0),
    SMALL_TREE("3 servers for the small tree", 3, 512, 10, 2 / 3.0),
    LARGE_TREE("3 servers for the large tree", 3, 1400, 100, 2 / 3.0);

    private static final int RECORDS_THAT_FIT = 10_000;

    private final String title;
    private final int servers;
    private final int heapMegabytes;
    private final int treeScale;
    private final double warmUpShare;

    Bench(String title, int servers, int heapMegabytes, int treeScale, double warmUpShare) {
        this.title = title;
        this.servers = servers;
        this.heapMegabytes = heapMegabytes;
        this.treeScale = treeScale;
        this.warmUpShare = warmUpShare;
    }

    String title() {
        return title;
    }

    int servers() {
        return servers;
    }

    /** The size of its tree, or 0 if it holds the standard records instead. */
    int znodes(int records) {
        return treeScale * records;
    }

    Duration warmUp(WidePlan plan) {
        return Duration.ofMillis(Math.round(plan.warmUp().toMillis() * warmUpShare));
    }

    Jvm jvm(WidePlan plan) {
        int heap = heapMegabytes * Math.max(1, this == LARGE_VALUES ? 1 : plan.records() / RECORDS_THAT_FIT);
        var options = new ArrayList<String>();
        if (holdsMuch()) {
            // Otherwise the heap's growing would be what was measured.
            options.add("-Xms" + heap + "m");
        }
        if (this == LARGE_TREE) {
            // As for the small tree. A larger one is collected so seldom that luck decides if a snapshot meets that.
            options.add("-Xmn" + SMALL_TREE.heapMegabytes / 3 + "m");
        }
        options.addAll(plan.jvmOptions());
        return new Jvm(heap, options);
    }

    /** The memory that one system's servers take. */
    long footprintMegabytes(WidePlan plan) {
        Jvm jvm = jvm(plan);
        return servers * jvm.footprintMegabytes(
                holdsMuch() ? jvm.heapMegabytes() : Plan.liveMegabytes(plan.records()));
    }

    private boolean holdsMuch() {
        return treeScale > 0 || this == LARGE_VALUES;
    }
}
