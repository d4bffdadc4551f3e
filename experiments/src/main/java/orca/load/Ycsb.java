package orca.load;

import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import orca.ycsb.StandardWorkload;
import org.apache.zookeeper.ZooKeeper;
import site.ycsb.Client;
import site.ycsb.WorkloadException;
import site.ycsb.measurements.Measurements;
import site.ycsb.workloads.CoreWorkload;

/** A YCSB workload on some records, for one spell of load. YCSB's own generators choose each call and its record. */
public final class Ycsb implements Operation {
    enum Kind { READ, UPDATE, READMODIFYWRITE, INSERT }

    private final Records records;
    private final Choices choices = new Choices();
    private final AtomicInteger inserts = new AtomicInteger();
    private UnaryOperator<Operation> reading = UnaryOperator.identity();
    private UnaryOperator<Operation> writing = UnaryOperator.identity();

    public Ycsb(StandardWorkload workload, Records records) {
        this(workload, records, Map.of());
    }

    /** Overrides some of the workload's YCSB properties, such as {@code requestdistribution}. */
    public Ycsb(StandardWorkload workload, Records records, Map<String, String> overrides) {
        this.records = records;
        Properties properties = workload.properties();
        properties.putAll(overrides);
        properties.setProperty(Client.RECORD_COUNT_PROPERTY, Integer.toString(records.count()));
        try {
            choices.init(properties);
        } catch (WorkloadException e) {
            throw new LoadException("YCSB refuses workload " + workload, e);
        }
    }

    /** Also records each call by itself, so that a read-modify-write counts in both. Call it before the load. */
    public Ycsb timing(Tally reads, Tally writes) {
        reading = reads::timing;
        writing = writes::timing;
        return this;
    }

    @Override
    public void start(ZooKeeper session, Consumer<Outcome> done) {
        switch (choices.kind()) {
            case READ -> reading.apply(records.read(choices.existingRecord())).start(session, done);
            case UPDATE -> writing.apply(records.update(choices.existingRecord())).start(session, done);
            case READMODIFYWRITE -> {
                int number = choices.existingRecord();
                reading.apply(records.read(number)).start(session, read -> {
                    if (read.isError()) {
                        done.accept(read);
                    } else {
                        writing.apply(records.update(number)).start(session, done);
                    }
                });
            }
            case INSERT -> {
                inserts.incrementAndGet();
                int number = choices.newRecord();
                writing.apply(records.create(records.path(number))).start(session, outcome -> {
                    choices.inserted(number);
                    done.accept(outcome);
                });
            }
        }
    }

    /** Otherwise a faster system would go on to the next load with a larger tree to snapshot. */
    public void deleteInserts(Sessions sessions) throws InterruptedException {
        records.deleteInserts(sessions, inserts.get());
    }

    Choices choices() {
        return choices;
    }

    /** The generators of YCSB's core workload, without its costly making of keys and values. */
    static final class Choices extends CoreWorkload {
        static {
            // A CoreWorkload cannot be constructed before YCSB's own measurements are configured.
            Measurements.setProperties(new Properties());
        }

        Kind kind() {
            return Kind.valueOf(operationchooser.nextString());
        }

        int existingRecord() {
            int number;
            do {
                number = keychooser.nextValue().intValue();
            } while (number > transactioninsertkeysequence.lastValue());
            return number;
        }

        int newRecord() {
            return transactioninsertkeysequence.nextValue().intValue();
        }

        /** Lets later operations choose this record. */
        void inserted(int number) {
            transactioninsertkeysequence.acknowledge(number);
        }
    }
}
