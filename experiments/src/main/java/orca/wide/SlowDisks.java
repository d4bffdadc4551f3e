package orca.wide;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import orca.faults.agent.Agent;
import orca.faults.agent.Controls;
import orca.faults.ensemble.Ensemble;
import orca.load.LoadException;

/** Delays every fsync of an ensemble, through the fault injector's agent. The agent changes nothing else. */
public final class SlowDisks {
    private final Controls controls;

    /** Takes effect when the servers start. */
    public SlowDisks(Ensemble ensemble) {
        Path file = ensemble.directory().resolve("controls");
        controls = new Controls(file);
        try {
            List<String> options = Agent.installForSyncsOnly(ensemble.directory().resolve("agent.jar"), file);
            ensemble.servers().forEach(server -> options.forEach(server::addJvmOption));
        } catch (IOException e) {
            throw new LoadException("Cannot write the agent that delays fsyncs", e);
        }
    }

    public void delayBy(int millis) {
        controls.setSyncDelayMillis(millis);
    }

    /** Workload A on the slow disks. A system that waits for its disks must be seen to wait. */
    static Case.Probe delayedBy(int millis) {
        return (rig, duration) -> {
            rig.disks().delayBy(millis);
            try {
                List<Reading> readings = Mixes.standard(rig, duration);
                if (rig.trial().contender().acknowledgesFromDisk() && readings.stream()
                        .anyMatch(reading -> reading.unit() == Reading.Unit.P99 && reading.value() < millis)) {
                    throw new LoadException("Writes were quicker than an fsync of " + millis + " ms: " + readings);
                }
                return readings;
            } finally {
                rig.disks().delayBy(0);
            }
        };
    }
}
