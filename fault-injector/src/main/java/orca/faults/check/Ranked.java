package orca.faults.check;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import orca.faults.history.History;
import orca.faults.history.Kind;
import orca.faults.history.Operation;
import orca.faults.history.Outcome;

/**
 * An operation with its place in the only order that could explain it. Versions fix that order, so nothing has to be
 * searched for: the write of version v has rank 2v, and the reads of it 2v + 1.
 */
record Ranked(Operation operation, long rank) {
    /** The rank of a child that no read ever showed. */
    private static final int NEVER_SEEN = Integer.MAX_VALUE;

    static Ranked asReadOf(Operation operation, int version) {
        return new Ranked(operation, 2L * version + 1);
    }

    static Ranked asWriteOf(Operation operation, int version) {
        return new Ranked(operation, 2L * version);
    }

    static List<Ranked> byZxid(List<Operation> operations) {
        return operations.stream().map(operation -> new Ranked(operation, operation.zxid())).toList();
    }

    /** Ranks what was answered on one path, and the unanswered writes that somebody read. */
    static List<Ranked> all(History path) {
        Map<String, Integer> firstSeen = new HashMap<>();
        for (Operation read : path.select(Operation::answeredRead)) {
            shownBy(read).forEach(value -> firstSeen.merge(value, read.version(), Math::min));
        }
        var ranked = new ArrayList<Ranked>();
        for (Operation operation : path.operations()) {
            if (operation.answeredRead()) {
                ranked.add(asReadOf(operation, operation.version()));
            } else if (operation.acknowledgedWrite() && operation.kind() != Kind.ADD) {
                ranked.add(asWriteOf(operation, operation.version()));
            } else if (operation.acknowledgedWrite() || (operation.kind().writes()
                    && operation.outcome() == Outcome.UNKNOWN && firstSeen.containsKey(operation.value()))) {
                ranked.add(asWriteOf(operation, firstSeen.getOrDefault(operation.value(), NEVER_SEEN)));
            }
        }
        return ranked;
    }

    /** The written values that a read shows. */
    static List<String> shownBy(Operation read) {
        if (read.kind() == Kind.LIST) {
            return read.items();
        }
        return read.version() > 0 ? List.of(read.value()) : List.of();
    }

    /** Pairs each of {@code later} with the highest of {@code earlier} that completed before it was invoked. */
    static void sweep(List<Ranked> earlier, List<Ranked> later, BiConsumer<Ranked, Ranked> visitor) {
        List<Ranked> completed = earlier.stream()
                .filter(ranked -> ranked.operation.outcome() != Outcome.UNKNOWN)
                .sorted(Comparator.comparingLong(ranked -> ranked.operation.completedMicros()))
                .toList();
        Ranked highest = null;
        int next = 0;
        for (Ranked current : later.stream()
                .sorted(Comparator.comparingLong(ranked -> ranked.operation.invokedMicros())).toList()) {
            for (; next < completed.size() && completed.get(next).operation.precedes(current.operation); next++) {
                if (highest == null || completed.get(next).rank >= highest.rank) {
                    highest = completed.get(next);
                }
            }
            if (highest != null) {
                visitor.accept(highest, current);
            }
        }
    }

    /** Each of {@code later} that ranks below something in {@code earlier} that preceded it. */
    static List<Finding> inversions(List<Ranked> earlier, List<Ranked> later, String reason) {
        var findings = new ArrayList<Finding>();
        sweep(earlier, later, (before, after) -> {
            if (after.rank < before.rank) {
                findings.add(new Finding(reason, before.operation, after.operation));
            }
        });
        return findings;
    }
}
