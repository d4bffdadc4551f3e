package orca.reproduce.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.HashMap;
import java.util.Map;
import orca.cad.Mode;
import orca.cad.Settings;
import orca.compare.Contender;
import orca.faults.check.Promise;
import orca.faults.check.Property;

/** The systems that the experiments compare. */
public enum Subject {
    STRONG("strong"),
    /** With every client at the leader, one write is in flight at a time, and so has an fsync to itself. */
    UNBATCHED("strong-unbatched"),
    WEAK("weak"),
    WEAK_SYNC("weak-sync"),
    /** Consistency-aware durability alone: only the leader holds a lease. */
    CAD("cad"),
    ORCA("orca"),
    ORCA_SYNC("orca-sync"),
    ORCA_4("orca-4"),
    ORCA_4_SYNC("orca-4-sync"),
    CLASSIC("classic"),
    LINEARIZABLE("linearizable"),
    STOCK_3_4("3.4.14"),
    STOCK_3_4_NOSYNC("3.4.14-nosync"),
    STOCK_3_9("3.9.6"),
    STOCK_3_9_NOSYNC("3.9.6-nosync");

    private static final String REPLICATION = "orca.replication";
    private static final String ACTIVE_SET = "orca.activeSet";

    private final String key;

    Subject(String key) {
        this.key = key;
    }

    public Contender contender() {
        return switch (this) {
            case STRONG, WEAK, ORCA, CLASSIC, LINEARIZABLE -> Contender.of(Mode.parse(key), Map.of());
            case UNBATCHED -> Contender.of(Mode.STRONG, Map.of("globalOutstandingLimit", "1"));
            case WEAK_SYNC -> Contender.of(Mode.WEAK, Map.of(REPLICATION, "sync"));
            case CAD -> Contender.of(Mode.ORCA, Map.of(ACTIVE_SET, "1"));
            case ORCA_SYNC -> Contender.of(Mode.ORCA, Map.of(REPLICATION, "sync"));
            case ORCA_4 -> Contender.of(Mode.ORCA, Map.of(ACTIVE_SET, "4"));
            case ORCA_4_SYNC -> Contender.of(Mode.ORCA, Map.of(ACTIVE_SET, "4", REPLICATION, "sync"));
            case STOCK_3_4, STOCK_3_4_NOSYNC, STOCK_3_9, STOCK_3_9_NOSYNC ->
                    Contender.STOCK.stream().filter(stock -> stock.name().equals(key)).findFirst().orElseThrow();
        };
    }

    public boolean isStock() {
        return contender().mode().isEmpty();
    }

    /** Stock ZooKeeper counts as {@code classic}. */
    public Settings settings() {
        var keys = new HashMap<>(contender().config());
        keys.keySet().removeIf(name -> !name.startsWith("orca.") && !name.equals(Settings.FORCE_SYNC));
        return Settings.parse(keys);
    }

    /** Whether its design says that the property survives any fault. */
    public boolean promises(Property property) {
        return settings().forceSync() && Promise.valueOf(settings().mode().name()).binds(property);
    }

    /** The paper's strong-ZK has all its clients at the leader, which spares them a hop. */
    public boolean readsAtLeader() {
        return settings().mode() == Mode.STRONG;
    }

    @JsonValue
    @Override
    public String toString() {
        return key;
    }
}
