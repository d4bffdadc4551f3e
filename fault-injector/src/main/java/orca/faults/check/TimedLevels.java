package orca.faults.check;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import orca.client.Consistency;
import orca.faults.history.History;
import orca.faults.history.Operation;

/** The levels that hold a read to what any client had done by a certain time. */
final class TimedLevels {
    private TimedLevels() {}

    /** A read misses nothing that was read before it began, nor acknowledged and kept. */
    static Verdict checkLinearizable(History history) {
        var changes = new Changes(history);
        List<Operation> reads = history.select(op -> op.isReadAt(Consistency.Kind.LINEARIZABLE));
        var findings = new ArrayList<Finding>();
        Ranked.sweep(Ranked.byZxid(history.select(op -> Changes.isRead(op) || Changes.isWrite(op))),
                Ranked.byZxid(reads), (known, read) -> changes.check(known.operation(), read.operation(),
                        "The first was answered before the second began").ifPresent(findings::add));
        return new Verdict(reads.size(), findings);
    }

    /** A read misses nothing that was acknowledged more than its bound before it began, and kept. */
    static Verdict checkBounded(History history) {
        var changes = new Changes(history);
        NavigableMap<Long, Operation> newestAt = new TreeMap<>();
        for (Operation write : history.select(Changes::isWrite)) {
            if (newestAt.isEmpty() || write.zxid() > newestAt.lastEntry().getValue().zxid()) {
                newestAt.put(write.completedMicros(), write);
            }
        }
        List<Operation> reads = history.select(op -> op.isReadAt(Consistency.Kind.BOUNDED));
        var findings = new ArrayList<Finding>();
        for (Operation read : reads) {
            long boundMicros = TimeUnit.MICROSECONDS.convert(Consistency.parse(read.level()).bound());
            Optional.ofNullable(newestAt.lowerEntry(read.invokedMicros() - boundMicros))
                    .flatMap(due -> changes.check(due.getValue(), read, "The first is older than the second's bound"))
                    .ifPresent(findings::add);
        }
        return new Verdict(reads.size(), findings);
    }
}
