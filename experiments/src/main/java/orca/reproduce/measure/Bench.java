package orca.reproduce.measure;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import orca.compare.Plan;
import orca.load.Records;
import orca.reproduce.model.Cell;
import orca.reproduce.model.Method;
import orca.reproduce.model.Metrics;
import orca.reproduce.model.Profile;
import orca.reproduce.model.Scale;
import orca.reproduce.model.Setting;
import orca.reproduce.model.Slot;
import orca.reproduce.model.Subject;
import orca.text.Text;
import org.apache.zookeeper.KeeperException;

/** Runs YCSB and the example applications on one ensemble, after warming it with the same loads. */
public final class Bench implements Apparatus {
    private static final int WARM_UP_PASSES = 2;

    private final Method method;
    private final Map<Subject, List<String>> remotes;

    /** Takes {@code host:port} of every server, for each system that runs elsewhere. */
    public Bench(Method method, Map<Subject, List<String>> remotes) {
        this.method = method;
        this.remotes = remotes;
    }

    @Override
    public Duration timeFor(Slot slot) {
        return method.scale().duration().plusMillis(400);
    }

    @Override
    public Duration timeToStart() {
        return method.scale().warmUp().plusSeconds(method.scale().servers());
    }

    @Override
    public void measure(List<Slot> slots, Sink sink) throws InterruptedException, KeeperException {
        Scale scale = method.scale();
        try (Deployment deployment = deploy(slots.get(0)); var seats = new Seats(deployment)) {
            var records = new Records(deployment.root() + "/ycsb", scale.records(), Plan.VALUE_BYTES);
            records.insertAll(deployment.control());
            var spells = new Spells(deployment, seats, records, method.seed());

            List<Cell> loads = slots.stream().map(Slot::cell).map(cell -> cell.setting() == Setting.SITES ? cell
                    : new Cell(cell.system(), cell.setting(), cell.load(), Cell.CLIENTS)).distinct().toList();
            for (int pass = 0; pass < WARM_UP_PASSES && !scale.warmUp().isZero(); pass++) {
                deployment.tidy();
                for (Cell load : loads) {
                    spells.run(load, scale.warmUp().dividedBy((long) WARM_UP_PASSES * loads.size()));
                }
            }
            for (Slot slot : slots) {
                deployment.tidy();
                Map<String, Double> values = spells.run(slot.cell(), scale.duration());
                sink.record(slot, values, Text.format("%s, %s, %s: %,.0f ops/s", slot.cell().load(),
                        slot.cell().setting(), Text.count(slot.cell().clients(), "client"),
                        values.getOrDefault(Metrics.THROUGHPUT, 0.0)));
            }
        }
    }

    private Deployment deploy(Slot slot) throws InterruptedException, KeeperException {
        Subject system = slot.cell().system();
        return slot.profile() == Profile.REMOTE
                ? RemoteDeployment.join(system, Objects.requireNonNull(remotes.get(system)))
                : LocalDeployment.start(method, slot);
    }
}
