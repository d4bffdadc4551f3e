package orca.compare;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import orca.text.Text;

/** Where a comparison runs. */
public record Machine(int cores, long memoryMegabytes, String system, String java) {
    /** The rest is for the client and the page cache. */
    private static final double SERVERS_SHARE_OF_MEMORY = 0.8;

    public static Machine current() {
        return new Machine(Runtime.getRuntime().availableProcessors(),
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize() >> 20,
                System.getProperty("os.name") + " " + System.getProperty("os.arch"),
                System.getProperty("java.version"));
    }

    public boolean hasRoomFor(long serversMegabytes) {
        return serversMegabytes <= SERVERS_SHARE_OF_MEMORY * memoryMegabytes;
    }

    @Override
    public String toString() {
        return Text.count(cores, "core") + " (" + system + ", Java " + java + ")";
    }
}
