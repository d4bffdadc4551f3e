package orca.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** {@code dataDir} and {@code dataLogDir}. A server creates them, so a misread name would start it without data. */
record Directories(Path data, Path log) {
    /** A comment, quotes or a shell's syntax, none of which a properties file knows. */
    private static final Pattern NOT_MEANT_LITERALLY = Pattern.compile("\\s[#;]|^[\"'\u2018\u201C~]|\\$|\\p{Cntrl}");

    static Directories read(Values values) {
        Path data = path(values, "dataDir").orElseThrow(() -> new IllegalArgumentException("dataDir is not set"));
        return new Directories(data, path(values, "dataLogDir").orElse(data));
    }

    private static Optional<Path> path(Values values, String key) {
        return values.text(key).map(name -> {
            // To File, the empty name is the working directory.
            boolean exists = new File(name).exists();
            if (name.isEmpty() || (!exists && NOT_MEANT_LITERALLY.matcher(name).find())) {
                throw values.invalid(key, "a plain path, with no quotes, variable, ~ or comment after it");
            }
            String asStockReadsIt = new String(name.getBytes(UTF_8), ISO_8859_1);
            if (!exists && new File(asStockReadsIt).exists()) {
                throw new IllegalArgumentException(key + "=" + name + " does not exist, but " + asStockReadsIt
                        + " does, which is how stock ZooKeeper reads that line; rename the directory");
            }
            try {
                return Path.of(name);
            } catch (InvalidPathException e) {
                throw values.invalid(key, "a path that this locale can encode; try LANG=C.UTF-8");
            }
        });
    }
}
