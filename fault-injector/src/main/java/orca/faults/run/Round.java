package orca.faults.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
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
import orca.faults.workload.Clients;
import orca.faults.workload.LevelWorkload;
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
            Duration pause = Duration.ofMillis(plan.pauseMillis());
            Clients workload = plan.levels()
                    ? new LevelWorkload(machines.ensemble(), plan.config(), recorder, pause, plan.weakened(),
                            seeds.nextLong())
                    : new Workload(machines.ensemble(), recorder, pause, seeds.nextLong());
            try {
                workload.start();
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

    /** Runs the checkers on the recorded history, and writes the timeline page if any finds something. */
    public Tally check(Promise promise, String caption) throws IOException {
        History history = History.load(historyFile());
        Map<Property, Verdict> verdicts = new EnumMap<>(Property.class);
        boolean levels = history.hasLevels();
        Arrays.stream(Property.values()).filter(property -> property.appliesTo(levels))
                .forEach(property -> verdicts.put(property, property.check(history)));
        Tally tally = Tally.of(history, verdicts);
        if (!tally.flagged().isEmpty()) {
            Files.writeString(timelineFile(), TimelinePage.render(caption, history, verdicts, promise));
        }
        return tally;
    }
}
