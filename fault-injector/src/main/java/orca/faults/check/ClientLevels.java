package orca.faults.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import orca.cad.Zxids;
import orca.client.Consistency;
import orca.faults.history.History;
import orca.faults.history.Operation;
import org.jspecify.annotations.Nullable;

/**
 * The levels that hold a read to what its own client had done. A client makes one call at a time, and stays the same
 * client when a token takes it to another process.
 */
final class ClientLevels {
    private final Changes changes;
    private final Losses losses;

    /** What one client has done so far. */
    private final class Past {
        private final Map<String, Operation> newestRead = new HashMap<>();
        private final NavigableMap<Long, Operation> writes = new TreeMap<>();
        private @Nullable Operation newest;
        /** A write that is proven lost, and of whose loss the client has not been told. */
        private @Nullable Operation lost;

        void add(Operation operation) {
            if (Changes.isRead(operation)) {
                Changes.pathsOf(operation).forEach(path -> newestRead.merge(path, operation, ClientLevels::newer));
            } else if (Changes.isWrite(operation)) {
                writes.put(operation.zxid(), operation);
                lost = lost == null && losses.proofOfLoss(operation).isPresent() ? operation : lost;
            } else {
                if (operation.error().equals(Operation.LOST_WRITE)) {
                    long nextEpoch = Zxids.of(Zxids.epoch(operation.zxid()) + 1, 0);
                    writes.subMap(operation.zxid(), false, nextEpoch, false).clear();
                    lost = lost != null && writes.containsKey(lost.zxid()) ? lost : null;
                }
                return;
            }
            newest = newest == null ? operation : newer(newest, operation);
        }

        Optional<Finding> missedRead(Operation read) {
            return Changes.pathsOf(read).stream().map(newestRead::get).filter(Objects::nonNull)
                    .flatMap(known -> changes.check(known, read, "One client made both reads").stream()).findFirst();
        }

        /** A write binds even if it was lost, until the client is told so. */
        Optional<Finding> missedWrite(Operation read) {
            if (lost != null && Zxids.epoch(read.zxid()) > Zxids.epoch(lost.zxid())) {
                return Optional.of(new Finding("The first was lost, and its client went on unaware.", lost, read));
            }
            return writes.tailMap(read.zxid(), false).values().stream()
                    .filter(write -> Changes.pathsOf(write).contains(read.path())).findFirst()
                    .map(write -> new Finding("The second misses its own client's write.", write, read));
        }

        Optional<Finding> missedCause(Operation read) {
            return missedWrite(read).or(() -> Optional.ofNullable(newest)
                    .flatMap(known -> changes.check(known, read, "The client had made the first")));
        }
    }

    private ClientLevels(History history) {
        changes = new Changes(history);
        losses = new Losses(history);
    }

    /** A read that names no level is promised as much. */
    static Verdict checkCausal(History history) {
        return new ClientLevels(history).check(history,
                op -> op.isReadAt(Consistency.Kind.CAUSAL) || op.isReadAt(Consistency.Kind.ENSEMBLE),
                Past::missedCause);
    }

    static Verdict checkMonotonic(History history) {
        return new ClientLevels(history).check(history, op -> op.isReadAt(Consistency.Kind.MONOTONIC),
                Past::missedRead);
    }

    static Verdict checkReadYourWrites(History history) {
        return new ClientLevels(history).check(history, op -> op.isReadAt(Consistency.Kind.READ_YOUR_WRITES),
                Past::missedWrite);
    }

    private Verdict check(History history, Predicate<Operation> isBound,
            BiFunction<Past, Operation, Optional<Finding>> rule) {
        Map<String, Past> pasts = new HashMap<>();
        var findings = new ArrayList<Finding>();
        int examined = 0;
        for (Operation operation : history.operations()) {
            Past past = pasts.computeIfAbsent(operation.client(), _ -> new Past());
            if (isBound.test(operation)) {
                examined++;
                rule.apply(past, operation).ifPresent(findings::add);
            }
            past.add(operation);
        }
        return new Verdict(examined, findings);
    }

    private static Operation newer(Operation one, Operation other) {
        return one.zxid() >= other.zxid() ? one : other;
    }
}
