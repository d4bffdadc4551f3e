package orca.faults.check;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import orca.faults.history.History;
import orca.faults.history.Operation;

/** Compares operations on different paths: knowing of one zxid means knowing of every write before it. */
final class Staleness {
    /** For each path, a read of each version that was read. */
    private final Map<String, NavigableMap<Integer, Operation>> reads = new HashMap<>();

    Staleness(History history) {
        for (Operation read : history.select(Operation::answeredRead)) {
            readsOf(read.path()).putIfAbsent(read.version(), read);
        }
    }

    /** A finding if {@code read} misses a write to its path that is no newer than the one {@code known} showed. */
    Optional<Finding> check(Operation known, Operation read) {
        return Optional.ofNullable(readsOf(read.path()).higherEntry(read.version()))
                .map(Map.Entry::getValue)
                .filter(newer -> newer.zxid() <= known.zxid())
                .map(newer -> new Finding("The second misses version %d of %s, whose zxid 0x%x the first had reached."
                        .formatted(newer.version(), read.path(), newer.zxid()), known, read));
    }

    private NavigableMap<Integer, Operation> readsOf(String path) {
        return reads.computeIfAbsent(path, _ -> new TreeMap<>());
    }
}
