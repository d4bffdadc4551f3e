package orca.reproduce.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * All that is known in one output directory: the content of {@code results.json}. The collections grow.
 *
 * @param experiments the names of those that were ever asked for
 * @param problems every failure so far. Measuring again does not wipe one out
 */
public record State(Method method, Set<String> experiments, List<Origin> origins, List<String> problems,
        List<Reading> readings) {
    public static State empty(Method method) {
        return new State(method, new TreeSet<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }
}
