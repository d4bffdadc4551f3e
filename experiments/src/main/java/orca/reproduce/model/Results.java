package orca.reproduce.model;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The readings of one profile. */
public final class Results {
    private final Profile profile;
    private final Map<Cell, List<Reading>> byCell;

    public Results(List<Reading> all, Profile profile) {
        this.profile = profile;
        byCell = all.stream().filter(reading -> reading.slot().profile() == profile)
                .collect(Collectors.groupingBy(reading -> reading.slot().cell()));
    }

    public boolean canMeasure(Cell cell) {
        return cell.setting().runsUnder(profile);
    }

    /** Empty if the cell was not measured, or has no such value. */
    public Runs of(Cell cell, String metric) {
        var values = new TreeMap<Integer, Double>();
        for (Reading reading : byCell.getOrDefault(cell, List.of())) {
            Double value = reading.values().get(metric);
            if (value != null) {
                values.put(reading.slot().run(), value);
            }
        }
        return new Runs(values);
    }

    public Runs ratio(Cell dividend, Cell divisor, String metric) {
        return of(dividend, metric).over(of(divisor, metric));
    }

    public int runs(Cell cell) {
        return byCell.getOrDefault(cell, List.of()).size();
    }
}
