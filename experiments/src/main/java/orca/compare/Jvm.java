package orca.compare;

import java.util.List;
import java.util.stream.Stream;

/**
 * The JVM that every server in a comparison gets.
 *
 * @param extraOptions the user's own, which come last and so override the others
 */
public record Jvm(int heapMegabytes, List<String> extraOptions) {
    /** Code, stacks and buffers. */
    private static final int OFF_HEAP_MEGABYTES = 150;

    /**
     * The young generation is fixed. The old one grows only as live data needs, so that dozens of servers fit in
     * memory. A full collection leaves no dead space to be counted as live. Without performance counters, an idle JVM
     * wakes less often.
     */
    public List<String> options() {
        return Stream.concat(Stream.of("-Xms" + heapMegabytes / 2 + "m", "-Xmx" + heapMegabytes + "m",
                "-Xmn" + heapMegabytes / 3 + "m", "-XX:+UseSerialGC", "-XX:MarkSweepDeadRatio=0", "-XX:-UsePerfData",
                "-XX:+ExitOnOutOfMemoryError"), extraOptions.stream()).toList();
    }

    /** About how much memory a server takes that holds this much. */
    public long footprintMegabytes(long liveMegabytes) {
        return Math.min(heapMegabytes, heapMegabytes / 2 + 2 * liveMegabytes) + OFF_HEAP_MEGABYTES;
    }
}
