package orca.compare;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.Set;
import java.util.Vector;
import java.util.concurrent.atomic.AtomicInteger;
import orca.compare.PlannedOperation.Kind;
import orca.ycsb.StandardWorkload;
import org.jspecify.annotations.Nullable;
import site.ycsb.ByteIterator;
import site.ycsb.Client;
import site.ycsb.DB;
import site.ycsb.RandomByteIterator;
import site.ycsb.Status;
import site.ycsb.WorkloadException;
import site.ycsb.measurements.Measurements;
import site.ycsb.workloads.CoreWorkload;

/**
 * YCSB's core workload as a source of operations, shared by all sessions. YCSB makes its calls on a database that only
 * writes them down, so that the caller can run them either blocking or pipelined.
 */
final class Operations extends CoreWorkload {
    static {
        // A CoreWorkload cannot be constructed before YCSB's own measurements are configured.
        Measurements.setProperties(new Properties());
    }

    private final ThreadLocal<Notepad> notepads = ThreadLocal.withInitial(Notepad::new);
    private final AtomicInteger inserts = new AtomicInteger();

    Operations(StandardWorkload workload, int records) {
        Properties properties = workload.properties();
        properties.setProperty(Client.RECORD_COUNT_PROPERTY, Integer.toString(records));
        try {
            init(properties);
        } catch (WorkloadException e) {
            throw new IllegalStateException("YCSB refuses workload " + workload, e);
        }
    }

    PlannedOperation next() {
        Notepad notepad = notepads.get();
        notepad.operation = null;
        doTransaction(notepad, null);
        return notepad.noted();
    }

    /** Lets later operations choose the record that this one inserted. */
    void answered(PlannedOperation operation) {
        if (operation.kind() == Kind.INSERT) {
            transactioninsertkeysequence.acknowledge(operation.insertNumber());
        }
    }

    /** How many inserts {@link #next} has handed out. Their numbers follow those of the initial records. */
    int inserts() {
        return inserts.get();
    }

    PlannedOperation insertOf(long number) {
        var values = new HashMap<String, ByteIterator>();
        for (int field = 0; field < fieldcount; field++) {
            values.put(FIELD_NAME_PREFIX_DEFAULT + field,
                    new RandomByteIterator(fieldlengthgenerator.nextValue().longValue()));
        }
        return new PlannedOperation(Kind.INSERT, keyOf(number), values, number);
    }

    String keyOf(long number) {
        return buildKeyName(number);
    }

    /** YCSB's version offers the key to readers when the call returns, which here is before it is even sent. */
    @Override
    public void doTransactionInsert(DB notepad) {
        inserts.incrementAndGet();
        ((Notepad) notepad).operation = insertOf(transactioninsertkeysequence.nextValue());
    }

    private static final class Notepad extends DB {
        private @Nullable PlannedOperation operation;

        PlannedOperation noted() {
            return Objects.requireNonNull(operation, "YCSB chose an operation that no standard workload has");
        }

        @Override
        public Status read(String table, String key, @Nullable Set<String> fields, Map<String, ByteIterator> result) {
            operation = new PlannedOperation(Kind.READ, key, Map.of(), 0);
            return Status.OK;
        }

        @Override
        public Status update(String table, String key, Map<String, ByteIterator> values) {
            Kind kind = operation == null ? Kind.UPDATE : Kind.READ_MODIFY_WRITE;
            operation = new PlannedOperation(kind, key, values, 0);
            return Status.OK;
        }

        @Override
        public Status insert(String table, String key, Map<String, ByteIterator> values) {
            return Status.NOT_IMPLEMENTED;
        }

        @Override
        public Status delete(String table, String key) {
            return Status.NOT_IMPLEMENTED;
        }

        @Override
        @SuppressWarnings("NonApiType") // The signature is YCSB's.
        public Status scan(String table, String startKey, int count, @Nullable Set<String> fields,
                Vector<HashMap<String, ByteIterator>> result) {
            return Status.NOT_IMPLEMENTED;
        }
    }
}
