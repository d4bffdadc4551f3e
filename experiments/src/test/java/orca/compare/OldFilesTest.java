package orca.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OldFilesTest {
    @TempDir
    private Path data;

    @Test
    void logThatSpansTheOldestKeptSnapshotStays() throws IOException {
        assertThat(purge("snapshot.0", "snapshot.f", "snapshot.20", "snapshot.30", "snapshot.100", "snapshot.110.tmp",
                "log.1", "log.10", "log.21", "log.31", "currentEpoch"))
                .containsExactlyInAnyOrder("snapshot.20", "snapshot.30", "snapshot.100", "snapshot.110.tmp",
                        "log.10", "log.21", "log.31", "currentEpoch");
    }

    @Test
    void nothingGoesBeforeThereAreEnoughSnapshots() throws IOException {
        assertThat(purge("snapshot.20", "snapshot.30", "log.1", "log.10", "log.21")).hasSize(5);
    }

    private String[] purge(String... names) throws IOException {
        Path files = Files.createDirectory(data.resolve("version-2"));
        for (String name : names) {
            Files.createFile(files.resolve(name));
        }
        OldFiles.purge(data);
        return files.toFile().list();
    }
}
