package orca.server.storage;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import org.apache.jute.Record;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.txn.ErrorTxn;
import org.apache.zookeeper.txn.MultiTxn;
import org.apache.zookeeper.txn.Txn;

/** A multi with its parts parsed, once. So a malformed part is found before any is applied. */
public final class Multi extends MultiTxn {
    private final List<Record> bodies;

    /** There is one body for each part. */
    public Multi(List<Txn> parts, List<Record> bodies) {
        super(parts);
        this.bodies = bodies;
    }

    /** Throws a {@link RuntimeException} if a part is malformed. */
    static Multi of(List<Txn> parts) {
        return new Multi(parts, parts.stream().map(Multi::parse).toList());
    }

    Record body(int part) {
        return bodies.get(part);
    }

    boolean isFailed() {
        return bodies.stream().anyMatch(ErrorTxn.class::isInstance);
    }

    private static Record parse(Txn part) {
        if (part.getType() == OpCode.multi) {
            throw new IllegalArgumentException("a multi inside a multi");
        }
        return Objects.requireNonNull(Transactions.body(part.getType(), ByteBuffer.wrap(part.getData())));
    }
}
