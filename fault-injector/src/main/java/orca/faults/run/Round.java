package orca.faults.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.SplittableRandom;
import orca.faults.check.Promise;
import orca.faults.check.Property;
import orca.faults.check.Verdict;
import orca.faults.history.History;
import orca.faults.history.Recorder;
import orca.faults.inject.Nemesis;
import orca.faults.machine.Machines;
import orca.faults.report.TimelinePage;
import orca.faults.workload.Audit;
import orca.faults.workload.Workload;

/** One fresh ensemble, put through a share of a run's faults. Its directory gets everything that explains it. */
public record Round(Path directory) {
    public Path historyFile() {
        return directory.resolve("history.jsonl");
    }

    public Path timelineFile() {
        return directory.resolve("timeline.html");
    }

    void play(Plan plan, Path root, int faults, long seed) throws IOException, InterruptedException {
        var seeds = new SplittableRandom(seed);
        try (var machines = new Machines(plan.ensemble(root), directory, plan.powerCuts());
                var recorder = new Recorder(historyFile())) {
            machines.ensemble().startAll();
            machines.ensemble().awaitServing();
            var workload = new Workload(
                    machines.ensemble(), recorder, Duration.ofMillis(plan.pauseMillis()), seeds.nextLong());
            workload.start();
            try {
                new Nemesis(machines, recorder, workload::enoughAreConnected, seeds.nextLong())
                        .run(plan.kinds(), faults, Duration.ofMillis(plan.periodMillis()));
            } finally {
                workload.stop();
            }
            Audit.record(machines.ensemble(), recorder);
            // Servers that Ctrl-C stopped must not be judged to have failed.
            machines.requireOpen();
        }
    }

    /** Runs every checker on the recorded history, and writes the timeline page if any finds something. */
    public Tally check(Promise promise, String caption) throws IOException {
        History history = History.load(historyFile());
        Map<Property, Verdict> verdicts = new EnumMap<>(Property.class);
        for (Property property : Property.values()) {
            verdicts.put(property, property.check(history));
        }
        Tally tally = Tally.of(history, verdicts);
        if (!tally.flagged().isEmpty()) {
            Files.writeString(timelineFile(), TimelinePage.render(caption, history, verdicts, promise));
        }
        return tally;
    }
}
