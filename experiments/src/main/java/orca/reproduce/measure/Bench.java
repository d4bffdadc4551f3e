package orca.reproduce.measure;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import orca.compare.Machine;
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

/**
 * Runs YCSB and the example applications. An ensemble is warmed once, with the loads that it will get, and is frozen
 * between its turns. If memory is short, the one that has been frozen longest is closed, and later started anew.
 */
public final class Bench implements Apparatus, AutoCloseable {
    private static final int WARM_UP_PASSES = 2;

    private final Method method;
    private final Map<Subject, List<String>> remotes;
    /** The turns that each ensemble has yet to take. */
    private final Map<Key, List<List<Slot>>> turns;
    private final Freezer<Key> freezer = new Freezer<>();

    private record Key(Profile profile, Setting ensemble, Subject system) {
        static Key of(List<Slot> turn) {
            Slot slot = turn.get(0);
            return new Key(slot.profile(), slot.cell().setting().ensemble(), slot.cell().system());
        }
    }

    /**
     * Starts nothing yet.
     *
     * @param remotes {@code host:port} of every server, for each system that runs elsewhere
     * @param steps all that may be given to {@link #measure}
     */
    public Bench(Method method, Map<Subject, List<String>> remotes, List<List<Slot>> steps) {
        this.method = method;
        this.remotes = remotes;
        turns = steps.stream().collect(Collectors.groupingBy(Key::of, Collectors.toCollection(ArrayList::new)));
    }

    @Override
    public Duration timeFor(Slot slot) {
        return method.scale().duration().plusMillis(400);
    }

    @Override
    public Duration timeToStart(Slot first) {
        return first.run() == 1 ? method.scale().warmUp().plusSeconds(method.scale().servers()) : Duration.ofSeconds(2);
    }

    @Override
    public void measure(List<Slot> slots, Sink sink) throws InterruptedException, KeeperException {
        Key key = Key.of(slots);
        List<List<Slot>> later = Objects.requireNonNull(turns.get(key));
        List<Cell> cells = later.stream().flatMap(List::stream).map(Slot::cell).distinct().toList();
        later.remove(slots);
        Optional<Deployment> warm = freezer.take(key);
        Deployment deployment = warm.isPresent() ? warm.get() : deploy(slots.get(0));
        boolean kept = false;
        try {
            deployment.thaw();
            var records = new Records(deployment.root() + "/ycsb", method.scale().records(), Plan.VALUE_BYTES);
            try (var seats = new Seats(deployment)) {
                var spells = new Spells(deployment, seats, records, method.seed());
                if (warm.isEmpty()) {
                    records.insertAll(deployment.control());
                    warmUp(deployment, seats, spells, cells);
                }
                takeTurn(deployment, spells, slots, sink);
            }
            if (!later.isEmpty()) {
                freezer.put(key, deployment);
                kept = true;
            }
        } finally {
            if (!kept) {
                deployment.close();
            }
        }
    }

    @Override
    public void close() {
        freezer.close();
    }

    private void takeTurn(Deployment deployment, Spells spells, List<Slot> slots, Sink sink)
            throws InterruptedException, KeeperException {
        for (Slot slot : slots) {
            deployment.tidy();
            Map<String, Double> values = spells.run(slot.cell(), method.scale().duration());
            sink.record(slot, values, Text.format("%s, %s, %s: %,.0f ops/s", slot.cell().load(), slot.cell().setting(),
                    Text.count(slot.cell().clients(), "client"), values.getOrDefault(Metrics.THROUGHPUT, 0.0)));
        }
    }

    private void warmUp(Deployment deployment, Seats seats, Spells spells, List<Cell> cells)
            throws InterruptedException, KeeperException {
        Duration length = method.scale().warmUp();
        List<Cell> loads = cells.stream().map(cell -> cell.setting() == Setting.SITES ? cell
                : new Cell(cell.system(), cell.setting(), cell.load(), Cell.CLIENTS)).distinct().toList();
        for (int pass = 0; pass < WARM_UP_PASSES && !length.isZero(); pass++) {
            // The first session to close and the first lease to lapse each have much of a server compiled again.
            // Both happen between turns, so they happen here first, where no measurement pays for them.
            seats.close();
            deployment.tidy();
            if (pass > 0 && method.scale() == Scale.FULL) {
                deployment.freeze();
                TimeUnit.NANOSECONDS.sleep(2 * cells.get(0).system().settings().leaseNanos());
                deployment.thaw();
            }
            for (Cell load : loads) {
                spells.run(load, length.dividedBy((long) WARM_UP_PASSES * loads.size()));
            }
        }
    }

    private Deployment deploy(Slot slot) throws InterruptedException, KeeperException {
        Subject system = slot.cell().system();
        if (slot.profile() == Profile.REMOTE) {
            return RemoteDeployment.join(system, Objects.requireNonNull(remotes.get(system)));
        }
        Scale scale = method.scale();
        long megabytesEach = scale.servers() * scale.jvm().footprintMegabytes(Plan.liveMegabytes(scale.records()));
        freezer.makeRoom(ensembles -> Machine.current().hasRoomFor(ensembles * megabytesEach));
        return LocalDeployment.start(method, slot);
    }
}
