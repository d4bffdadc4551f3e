package orca.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.HashMap;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VersionsTest {

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 4096})
    void noPathEverGetsLessThanWasNotedForIt(int slots) {
        var versions = new Versions(slots);
        var exact = new HashMap<String, Long>();
        var random = new Random(slots);
        for (int i = 0; i < 20_000; i++) {
            String path = "/" + random.nextInt(10_000);
            long version = random.nextLong(1_000_000);
            versions.note(path, version);
            exact.merge(path, version, Math::max);
        }

        exact.forEach((path, version) -> assertThat(versions.of(path)).isBetween(version, versions.highest()));
        assertThat(versions.highest()).isEqualTo(Collections.max(exact.values()));
    }

    @Test
    void onlyAChangeOfShapeBindsOtherPaths() {
        var versions = new Versions(4096);
        versions.note("/a", 9);
        assertThat(versions.of("/b")).isZero();

        versions.noteForAll(5);
        assertThat(versions.of("/b")).isEqualTo(5);
        assertThat(versions.of("/a")).isEqualTo(9);
    }
}
