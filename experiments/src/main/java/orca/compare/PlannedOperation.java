package orca.compare;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import orca.ycsb.Pipeline;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.Status;
import site.ycsb.workloads.CoreWorkload;

/**
 * One operation that YCSB has chosen and nobody has run yet.
 *
 * @param insertNumber the number of the record that an insert makes
 */
record PlannedOperation(Kind kind, String key, Map<String, ByteIterator> values, long insertNumber) {
    private static final String TABLE = CoreWorkload.TABLENAME_PROPERTY_DEFAULT;

    enum Kind { READ, UPDATE, READ_MODIFY_WRITE, INSERT }

    Status run(DB database) {
        return switch (kind) {
            case READ -> database.read(TABLE, key, null, new HashMap<>());
            case UPDATE -> database.update(TABLE, key, values);
            case INSERT -> database.insert(TABLE, key, values);
            case READ_MODIFY_WRITE -> {
                Status read = database.read(TABLE, key, null, new HashMap<>());
                yield read.isOk() ? database.update(TABLE, key, values) : read;
            }
        };
    }

    void start(Pipeline pipeline, Consumer<Status> done) {
        switch (kind) {
            case READ -> pipeline.read(key, new HashMap<>(), done);
            case UPDATE -> pipeline.replace(key, values, done);
            case INSERT -> pipeline.insert(key, values, done);
            case READ_MODIFY_WRITE -> pipeline.read(key, new HashMap<>(), read -> {
                if (read.isOk()) {
                    pipeline.replace(key, values, done);
                } else {
                    done.accept(read);
                }
            });
        }
    }
}
