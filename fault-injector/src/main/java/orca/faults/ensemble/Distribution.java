package orca.faults.ensemble;

import java.nio.file.Files;
import java.nio.file.Path;

/** A set of server jars that the build leaves in the checkout. */
public enum Distribution {
    ORCA("ORCA", "target/orca/lib"),
    STOCK_3_4("ZooKeeper 3.4.14", "target/stock/3.4.14"),
    STOCK_3_9("ZooKeeper 3.9.6", "target/stock/3.9.6");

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
}
