package orca.faults.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import orca.faults.machine.Subject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentIT {
    @TempDir
    private Path directory;
    private Controls controls;

    @BeforeEach
    void createControls() {
        controls = new Controls(directory.resolve("controls"));
    }

    @Test
    void clockDriftsEvenBehindAMethodReference() throws IOException {
        controls.setDriftPercent(-50);

        assertThat(Double.parseDouble(run("rate"))).isBetween(0.3, 0.7);
    }

    @Test
    void fsyncIsSlowed() throws IOException {
        controls.setSyncDelayMillis(300);

        assertThat(Long.parseLong(run("write"))).isGreaterThanOrEqualTo(250);
    }

    @Test
    void fullDiskFailsWrites() {
        controls.setDiskFull(true);

        assertThatThrownBy(() -> run("write")).hasMessageContaining("No space left on device");
    }

    private String run(String task) throws IOException {
        return Subject.launch(Agent.install(directory.resolve("agent.jar"), directory.resolve("controls")), task,
                directory);
    }
}
