package orca.wide;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import orca.compare.Trial;
import orca.faults.ensemble.Server;
import orca.load.ClosedLoop;
import orca.load.Operation;
import orca.load.Records;
import orca.load.Sessions;
import org.jspecify.annotations.Nullable;

/** One system on one bench: its trial, and what the cases have put there. */
final class Rig {
    private final Trial trial;
    private final Bench bench;
    private final WidePlan plan;
    private final Records records;
    private final Map<String, Records> extras = new HashMap<>();
    private final List<String> secureAddresses = new ArrayList<>();
    private @Nullable SlowDisks disks;
    private double emptyHeapBytes;

    Rig(Trial trial, Bench bench, WidePlan plan, Records records) {
        this.trial = trial;
        this.bench = bench;
        this.plan = plan;
        this.records = records;
    }

    void start() throws InterruptedException {
        for (Server server : trial.ensemble().servers()) {
            server.configure("snapCount", Integer.toString(plan.snapCount()));
        }
        if (bench == Bench.SHARED) {
            disks = new SlowDisks(trial.ensemble());
        } else if (bench == Bench.TLS) {
            secureAddresses.addAll(Tls.equip(trial.ensemble()));
        }
        trial.start(WidePlan.SESSIONS);
        if (bench.znodes(plan.records()) > 0) {
            emptyHeapBytes = Trees.liveBytes(trial.ensemble());
            Trees.plant(records, sessions());
        } else {
            records.insertAll(sessions());
        }
    }

    Trial trial() {
        return trial;
    }

    WidePlan plan() {
        return plan;
    }

    Sessions sessions() {
        return trial.sessions();
    }

    /** The standard records, or the bench's tree. */
    Records records() {
        return records;
    }

    /** Further records, which are inserted on first use. */
    Records records(String root, int count, int valueBytes) throws InterruptedException {
        if (!extras.containsKey(root)) {
            var added = new Records(root, Math.max(1, count), valueBytes);
            added.insertAll(sessions());
            extras.put(root, added);
            trial.tidy();
        }
        return Objects.requireNonNull(extras.get(root));
    }

    /** Of a server before the bench's tree was planted. */
    double emptyHeapBytes() {
        return emptyHeapBytes;
    }

    SlowDisks disks() {
        return Objects.requireNonNull(disks, "not the shared bench");
    }

    /** Of each server's TLS port, in the order of {@link Trial#servers}. */
    List<String> secureAddresses() {
        return trial.servers().stream().map(server -> secureAddresses.get(server.id() - 1)).toList();
    }

    /** Measures a closed loop with one operation in flight on each session. */
    List<Reading> loop(Sessions sessions, Operation operation, Duration duration) throws InterruptedException {
        return Reading.of(trial.measure(() -> ClosedLoop.run(sessions, operation, 1, duration)));
    }
}
