package orca.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import orca.faults.ensemble.Commands;
import orca.faults.ensemble.EnsembleException;

/** The client libraries under test. */
enum Library {
    CURATOR, KAZOO, C;

    static final Path SOURCES = Path.of(System.getProperty("orca.root"), "client-tests/src/test");

    /** Under CI a missing library fails its tests, where otherwise they are skipped. */
    boolean isToBeTested() {
        if ("true".equals(System.getenv("CI"))) {
            return true;
        }
        return switch (this) {
            case CURATOR -> true;
            case KAZOO -> succeeds("python3", "-c", "import kazoo");
            case C -> succeeds("cc", "-fsyntax-only", "-include", "zookeeper/zookeeper.h", "-xc", "-");
        };
    }

    void skipUnless(boolean present) {
        assumeTrue(present, this == KAZOO ? "python3 cannot import kazoo; to run this test: pip install kazoo"
                : "cc cannot find zookeeper.h; to run this test: apt-get install gcc libzookeeper-mt-dev");
    }

    Workload start(List<String> servers, Path scratch) throws Exception {
        String hosts = String.join(",", servers);
        return switch (this) {
            case CURATOR -> new CuratorRecipes(servers);
            case KAZOO -> new Program(scratch, List.of("lock", "leader", "counter", "queue", "cache"),
                    "python3", SOURCES.resolve("python/kazoo_recipes.py").toString(), hosts);
            case C -> startC(hosts, scratch);
        };
    }

    String path(String recipe) {
        return "/" + name().toLowerCase(Locale.ROOT) + "/" + recipe;
    }

    long decodeCounter(byte[] data) {
        return this == CURATOR ? ByteBuffer.wrap(data).getLong() : Long.parseLong(new String(data, UTF_8));
    }

    private static Workload startC(String hosts, Path scratch) throws IOException {
        String binary = scratch.resolve("recipes").toString();
        Commands.run("cc", "-std=gnu23", "-Wall", "-Wextra", "-Werror", "-DTHREADED", "-pthread", "-o", binary,
                SOURCES.resolve("c/recipes.c").toString(), "-lzookeeper_mt");
        return new Program(scratch, List.of("lock", "counter"), binary, hosts);
    }

    private static boolean succeeds(String... command) {
        try {
            Commands.run(command);
            return true;
        } catch (EnsembleException missing) {
            return false;
        }
    }
}
