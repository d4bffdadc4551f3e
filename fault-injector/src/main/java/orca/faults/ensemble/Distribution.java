package orca.faults.ensemble;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A set of server jars that the build leaves in the checkout. */
public enum Distribution {
    ORCA("ORCA", "target/orca/lib"),
    STOCK_3_4("ZooKeeper 3.4.14", "target/stock/3.4.14"),
    STOCK_3_9("ZooKeeper 3.9.6", "target/stock/3.9.6"),
    // Only the integration tests' build fetches these five, and only their own jars.
    STOCK_3_5("ZooKeeper 3.5.10", "target/stock/3.5.10"),
    STOCK_3_6("ZooKeeper 3.6.4", "target/stock/3.6.4"),
    STOCK_3_7("ZooKeeper 3.7.2", "target/stock/3.7.2"),
    STOCK_3_8("ZooKeeper 3.8.4", "target/stock/3.8.4"),
    STOCK_3_10("ZooKeeper 3.10.0", "target/stock/3.10.0");

    private final String title;
    private final String directory;

    Distribution(String title, String directory) {
        this.title = title;
        this.directory = directory;
    }

    public String title() {
        return title;
    }

    /** The directory of this distribution's jars under the given checkout. */
    public Path libraries(Path root) {
        Path libraries = root.resolve(directory).toAbsolutePath();
        if (!Files.isDirectory(libraries)) {
            throw new EnsembleException(
                    title + " is not built: " + libraries + " is missing. Run: mvn -q -DskipTests package");
        }
        return libraries;
    }

    String classPath(Path root) throws IOException {
        String own = libraries(root) + File.separator + "*";
        if (!EnumSet.range(STOCK_3_5, STOCK_3_10).contains(this)) {
            return own;
        }
        try (Stream<Path> borrowed = Files.list(STOCK_3_9.libraries(root))) {
            return borrowed.filter(jar -> !jar.getFileName().toString().startsWith("zookeeper"))
                    .map(jar -> File.pathSeparator + jar).collect(Collectors.joining("", own, ""));
        }
    }
}
