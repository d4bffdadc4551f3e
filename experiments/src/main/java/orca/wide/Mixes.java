package orca.wide;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import orca.compare.Plan;
import orca.load.Sessions;
import orca.load.Ycsb;
import orca.ycsb.StandardWorkload;

/** Workload A, half reads and half writes, with one thing changed. */
final class Mixes {
    private static final Map<String, String> UNIFORM = Map.of("requestdistribution", "uniform");

    private Mixes() {}

    static List<Reading> standard(Rig rig, Duration duration) throws InterruptedException {
        return rig.loop(rig.sessions(), new Ycsb(StandardWorkload.A, rig.records()), duration);
    }

    static List<Reading> uniform(Rig rig, Duration duration) throws InterruptedException {
        return rig.loop(rig.sessions(), new Ycsb(StandardWorkload.A, rig.records(), UNIFORM), duration);
    }

    static List<Reading> hotKey(Rig rig, Duration duration) throws InterruptedException {
        return rig.loop(rig.sessions(),
                new Ycsb(StandardWorkload.A, rig.records("/hot", 1, Plan.VALUE_BYTES), UNIFORM), duration);
    }

    static Case.Probe sessions(int count) {
        return (rig, duration) -> {
            try (var sessions = Sessions.open(rig.trial().addresses(), count)) {
                rig.trial().tidy();
                return rig.loop(sessions, new Ycsb(StandardWorkload.A, rig.records()), duration);
            }
        };
    }

    static Case.Probe values(int bytes, int records) {
        return (rig, duration) -> rig.loop(rig.sessions(),
                new Ycsb(StandardWorkload.A, rig.records("/values-" + bytes, records, bytes)), duration);
    }
}
