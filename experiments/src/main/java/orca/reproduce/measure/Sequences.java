package orca.reproduce.measure;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import orca.compare.Machine;
import orca.faults.check.Finding;
import orca.faults.check.Property;
import orca.faults.ensemble.EnsembleException;
import orca.faults.history.History;
import orca.faults.history.Operation;
import orca.load.LoadException;
import orca.reproduce.model.Metrics;
import orca.reproduce.model.Slot;

/** Plays failure sequences and checks their reads. A sequence mostly waits, so each core gets two ensembles. */
public final class Sequences implements Apparatus {
    /** How many sequences one set of ensembles plays. */
    public static final int BATCH = 100;
    private static final int LEAST_PER_ENSEMBLE = 4;
    private static final int MOST_ENSEMBLES = 8;

    private final long seed;

    public Sequences(long seed) {
        this.seed = seed;
    }

    /**
     * A read that lacks an item which an earlier read showed. The first checker goes by the number of items, so it
     * takes the second to see an item that was lost and made up for by a later one.
     */
    static Optional<Finding> readGoingBack(History history) {
        return Stream.of(Property.MONOTONIC_READS, Property.READS_SURVIVE)
                .flatMap(property -> property.check(history).findings().stream()).findFirst();
    }

    @Override
    public Duration timeFor(Slot slot) {
        return Duration.ofSeconds(4);
    }

    @Override
    public Duration timeToStart(Slot first) {
        return Duration.ofSeconds(6);
    }

    @Override
    public void measure(List<Slot> slots, Sink sink) throws InterruptedException {
        int lanes = Math.max(1, Math.min(slots.size() / LEAST_PER_ENSEMBLE,
                Math.min(MOST_ENSEMBLES, 2 * Machine.current().cores())));
        Queue<Slot> left = new ConcurrentLinkedQueue<>(slots);
        Callable<Void> lane = () -> {
            try (var player = new SequencePlayer(slots.get(0).cell().system())) {
                player.start(slots.size() > 1);
                for (Slot slot = left.poll(); slot != null; slot = left.poll()) {
                    play(player, slot, sink);
                }
            }
            return null;
        };
        ExecutorService threads = Executors.newFixedThreadPool(lanes);
        var failures = new ArrayList<String>();
        try {
            for (Future<Void> ended : threads.invokeAll(Collections.nCopies(lanes, lane))) {
                try {
                    ended.get();
                } catch (ExecutionException e) {
                    failures.add(e.getCause() instanceof LoadException own ? own.getMessage() : e.getMessage());
                }
            }
        } finally {
            threads.shutdownNow();
        }
        if (!failures.isEmpty()) {
            throw new LoadException(String.join("\n", failures));
        }
    }

    private void play(SequencePlayer player, Slot slot, Sink sink) throws IOException, InterruptedException {
        Sequence sequence = Sequence.draw(seed, slot.run());
        String title = "sequence " + slot.run() + " (" + sequence + ")";
        Map<String, Double> values;
        try {
            values = player.play(sequence, "/sequence-" + slot.run());
        } catch (IOException | LoadException | EnsembleException e) {
            throw new LoadException("The " + title + " did not finish. Its history is in "
                    + sink.keep(slot, player.historyFile()) + ". " + e.getMessage());
        }
        History history = History.load(player.historyFile());
        Optional<Finding> finding = readGoingBack(history);
        values.put(Metrics.READS, (double) history.select(Operation::answeredRead).size());
        values.put(Metrics.NON_MONOTONIC, finding.isPresent() ? 1.0 : 0.0);
        String outcome = finding.isPresent() ? "a read went back" : "monotonic";
        if (finding.isPresent() && slot.cell().system().promises(Property.MONOTONIC_READS)) {
            outcome += ", see " + sink.keep(slot, player.historyFile());
        }
        sink.record(slot, values, title + ": " + outcome);
    }
}
