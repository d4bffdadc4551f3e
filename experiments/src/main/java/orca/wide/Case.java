package orca.wide;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import orca.compare.Contender;
import orca.faults.ensemble.Distribution;
import orca.wide.Reading.Unit;

/** One thing to measure beside stock ZooKeeper, other than the standard load. */
public final class Case {
    private final String name;
    private final String description;
    private final Bench bench;
    private final Probe probe;
    private List<Unit> compared = List.of(Unit.OPERATIONS);
    private Timing timing = Timing.EACH_ROUND;
    private boolean warmsItself;
    private Function<Contender, Optional<String>> obstacle = contender -> Optional.empty();

    /** Some cases take so long, or disturb the servers so much, that they are measured once. */
    enum Timing { BEFORE_ROUNDS, EACH_ROUND, AFTER_ROUNDS }

    interface Probe {
        /** Throws a {@link LoadException} if the work was not really done. */
        List<Reading> measure(Rig rig, Duration duration) throws InterruptedException;
    }

    Case(String name, String description, Bench bench, Probe probe) {
        this.name = name;
        this.description = description;
        this.bench = bench;
        this.probe = probe;
    }

    /** The readings that get a row and a ratio. The others are only in the JSON. */
    Case comparing(Unit... units) {
        compared = List.of(units);
        return this;
    }

    Case measured(Timing when) {
        timing = when;
        return this;
    }

    /** For a case that runs code in the servers that reads and writes do not. */
    Case warmedItself() {
        warmsItself = true;
        return this;
    }

    Case unless(Function<Contender, Optional<String>> reason) {
        obstacle = reason;
        return this;
    }

    /** Stock 3.4.14 cannot run it, for want of this. */
    Case needing(String feature) {
        return unless(contender -> contender.distribution() == Distribution.STOCK_3_4
                ? Optional.of("it has no " + feature) : Optional.empty());
    }

    public String name() {
        return name;
    }

    String description() {
        return description;
    }

    Bench bench() {
        return bench;
    }

    Probe probe() {
        return probe;
    }

    List<Unit> compared() {
        return compared;
    }

    Timing timing() {
        return timing;
    }

    boolean warmsItself() {
        return warmsItself;
    }

    /** Why this contender cannot run the case. */
    Optional<String> obstacle(Contender contender) {
        return obstacle.apply(contender);
    }
}
