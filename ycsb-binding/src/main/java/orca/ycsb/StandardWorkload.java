package orca.ycsb;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Locale;
import java.util.Objects;
import java.util.Properties;

/** The files of {@code ycsb-binding/workloads}, for programs that run YCSB without its launcher. */
public enum StandardWorkload {
    W, A, B, C, D, F;

    /** Returns a fresh copy of the workload's settings. */
    public Properties properties() {
        String resource = "workloads/workload" + name().toLowerCase(Locale.ROOT);
        try (InputStream file = StandardWorkload.class.getResourceAsStream(resource)) {
            var properties = new Properties();
            properties.load(Objects.requireNonNull(file, resource));
            return properties;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
