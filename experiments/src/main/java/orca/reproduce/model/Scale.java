package orca.reproduce.model;

import com.fasterxml.jackson.annotation.JsonValue;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import orca.cad.Mode;
import orca.compare.Jvm;

/** How much is measured. Only {@link #FULL} gives figures to quote. */
public enum Scale {
    FULL(5, 5, 10_000, 60_000, 3_000),
    QUICK(5, 1, 2_000, 2_000, 1_000),
    /** Shows only that everything runs. */
    TINY(3, 1, 100, 0, 100);

    private final int servers;
    private final int runs;
    private final int records;
    private final Duration warmUp;
    private final Duration duration;

    Scale(int servers, int runs, int records, int warmUpMillis, int durationMillis) {
        this.servers = servers;
        this.runs = runs;
        this.records = records;
        warmUp = Duration.ofMillis(warmUpMillis);
        duration = Duration.ofMillis(durationMillis);
    }

    /** A failure sequence always has five, and Dacian three. */
    public int servers() {
        return servers;
    }

    public int records() {
        return records;
    }

    /** For each ensemble, shared among its loads. */
    public Duration warmUp() {
        return warmUp;
    }

    public Duration duration() {
        return duration;
    }

    /** How often a cell is measured. Showing that ORCA's reads never go back takes the most sequences. */
    public int runs(Cell cell) {
        if (cell.setting() != Setting.SEQUENCE) {
            return runs;
        }
        boolean orca = cell.system().settings().mode() == Mode.ORCA;
        return switch (this) {
            case FULL -> orca ? 500 : 100;
            case QUICK -> orca ? 8 : 4;
            case TINY -> orca ? 2 : 1;
        };
    }

    /** The numbers of clients, where they vary. */
    public List<Integer> sweep() {
        return switch (this) {
            case FULL -> List.of(1, 4, 10, 25, 50, 100);
            case QUICK -> List.of(1, 10, 40, 100);
            case TINY -> List.of(1, 10);
        };
    }

    /** A short run would end while the optimizing compiler still had the cores. */
    public Jvm jvm() {
        return new Jvm(512, this == FULL ? List.of() : List.of("-XX:TieredStopAtLevel=1"));
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
