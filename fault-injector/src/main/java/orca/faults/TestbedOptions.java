package orca.faults;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import orca.faults.machine.PowerCuts;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that describe the servers and their disks. */
final class TestbedOptions {
    /** Files kept anywhere else would be out of a power cut's reach, and the promises follow from the mode. */
    private static final Set<String> RESERVED_KEYS =
            Set.of("dataDir", "dataLogDir", "clientPort", "clientPortAddress", "orca.mode");

    @Option(names = "--servers", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
    private int servers = 3;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A zoo.cfg key, such as orca.replication=sync.")
    private Map<String, String> config = new TreeMap<>();

    @Option(names = "--power-cuts", paramLabel = "HOW",
            description = "real (needs root) or tracked. Default: real where that works.")
    private @Nullable PowerCuts powerCuts;

    Path root() {
        return Path.of(System.getProperty("orca.root", "."));
    }

    int servers() {
        return servers;
    }

    Map<String, String> config() {
        for (String key : config.keySet()) {
            if (RESERVED_KEYS.contains(key) || key.startsWith("server.")) {
                throw new IllegalArgumentException("--set cannot change " + key + ", which this command sets itself.");
            }
        }
        return config;
    }

    PowerCuts powerCuts() throws IOException {
        if (!Files.isDirectory(Path.of("/proc/self/fd"))) {
            throw new IllegalArgumentException("Power cuts, real or tracked, need Linux.");
        }
        if (powerCuts == PowerCuts.TRACKED) {
            return powerCuts;
        }
        PowerCuts available = PowerCuts.bestAvailable();
        if (powerCuts != null && available != powerCuts) {
            throw new IllegalArgumentException(
                    "Real power cuts need root, a free loop device, mkfs.ext4 and perl. Try --power-cuts tracked.");
        }
        return available;
    }
}
