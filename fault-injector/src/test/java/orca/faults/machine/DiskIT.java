package orca.faults.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import orca.faults.agent.Agent;
import orca.faults.agent.Controls;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class DiskIT {
    @TempDir
    private Path home;

    @Test
    void trackedCutKeepsExactlyWhatWasSynced() throws IOException {
        Path data = home.resolve("data");
        try (var disk = new TrackedDisk(data, new Controls(home.resolve("controls")))) {
            var options = new ArrayList<>(Agent.install(home.resolve("agent.jar"), home.resolve("controls")));
            options.addAll(disk.jvmOptions());
            Subject.launch(options, "mixed", data);
            Subject.launch(options, "write", data);

            disk.cutPower();
            disk.cutPower();

            assertThat(data.resolve("log")).hasContent("synced");
            assertThat(data.resolve("epoch")).hasContent("renamed");
            assertThat(data.resolve("hollow")).isEmptyFile();
            assertThat(data.resolve("doomed")).as("its deletion was not synced").hasContent("deleted");
            assertThat(data.resolve("file")).as("synced, but its directory was not").doesNotExist();
            assertThat(data.resolve("unlisted")).doesNotExist();
        }
    }

    @Test
    void whatWasWrittenBackSurvivesThoughNobodySyncedIt() throws IOException {
        Path data = home.resolve("data");
        try (var disk = new TrackedDisk(data, new Controls(home.resolve("controls")))) {
            Files.writeString(data.resolve("file"), "old");
            disk.writeBack();
            Files.writeString(data.resolve("file"), "new");

            disk.cutPower();

            assertThat(data.resolve("file")).hasContent("old");
        }
    }

    @Test
    void realCutDiscardsUnsyncedBytesAndLeavesNoMount() throws IOException {
        assumeTrue(PowerCuts.bestAvailable() == PowerCuts.REAL, "loop devices need root");
        Path data = home.resolve("data");
        try (var disk = new LoopDisk(data)) {
            Subject.launch(List.of(), "mixed", data);
            disk.cutPower();
        }

        assertThat(data.resolve("log")).hasContent("synced");
        assertThat(data.resolve("epoch")).hasContent("renamed");
        assertThat(Files.readString(Path.of("/proc/mounts"))).doesNotContain(data.toString());
    }

    @Test
    void realFullDiskFailsWritesUntilFreed() throws IOException {
        assumeTrue(PowerCuts.bestAvailable() == PowerCuts.REAL, "loop devices need root");
        Path data = home.resolve("data");
        try (var disk = new LoopDisk(data)) {
            disk.setFull(true);
            assertThatThrownBy(() -> Files.write(data.resolve("file"), new byte[16 << 10]))
                    .hasMessageContaining("No space left");

            disk.setFull(false);
            assertThat(Files.write(data.resolve("file"), new byte[16 << 10])).hasSize(16 << 10);
        }
    }
}
