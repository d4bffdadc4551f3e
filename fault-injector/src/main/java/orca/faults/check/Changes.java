package orca.faults.check;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import orca.cad.Zxids;
import orca.faults.history.History;
import orca.faults.history.Kind;
import orca.faults.history.Operation;

/**
 * The changes to each path that are known to have lasted, by zxid. A read's zxid is that of the last change that it
 * shows, or for a missing node one by which it was missing, so what a read misses can be looked up.
 */
final class Changes {
    private final Map<String, NavigableMap<Long, Operation>> byPath = new HashMap<>();
    /** For each epoch, the highest zxid that was shown to a reader or acknowledged as durable. */
    private final Map<Long, Long> durable = new HashMap<>();

    Changes(History history) {
        List<Operation> dated = history.select(op -> isWrite(op) || (isRead(op) && op.version() >= 0));
        dated.stream().filter(op -> isRead(op) || op.level().equals(Operation.DURABLE))
                .forEach(op -> durable.merge(Zxids.epoch(op.zxid()), op.zxid(), Math::max));
        for (Operation operation : dated) {
            if (hasLasted(operation)) {
                pathsOf(operation).forEach(path -> byPath.computeIfAbsent(path, _ -> new TreeMap<>())
                        .putIfAbsent(operation.zxid(), operation));
            }
        }
    }

    /** Whether it is an answered read of any kind. */
    static boolean isRead(Operation operation) {
        return operation.answeredRead() || (operation.succeeded() && operation.kind() == Kind.EXISTS);
    }

    /** Whether it is an acknowledged write of any kind. */
    static boolean isWrite(Operation operation) {
        return operation.acknowledgedWrite() || (operation.succeeded() && operation.kind() == Kind.DELETE);
    }

    /** The node that it tells of, and the parent whose list of children it tells of too. */
    static List<String> pathsOf(Operation operation) {
        String path = operation.path();
        return switch (operation.kind()) {
            case ADD -> List.of(path + "/" + operation.value(), path);
            case EXISTS, DELETE -> List.of(path, path.substring(0, path.lastIndexOf('/')));
            default -> List.of(path);
        };
    }

    /** A log loses only its tail, so a write has lasted if a later one of its epoch has. */
    boolean hasLasted(Operation operation) {
        return operation.zxid() <= durable.getOrDefault(Zxids.epoch(operation.zxid()), 0L);
    }

    /** A finding if the read misses a change that is no newer than what {@code known} showed or wrote. */
    Optional<Finding> check(Operation known, Operation read, String relation) {
        return Optional.ofNullable(byPath.get(read.path()))
                .map(changes -> changes.higherKey(read.zxid()))
                .filter(missed -> missed <= known.zxid())
                .map(missed -> new Finding("%s, and the second misses the change 0x%x to %s."
                        .formatted(relation, missed, read.path()), known, read));
    }
}
