package orca.clients;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What one library's workers did, in order. Programs in other languages print the same events, one a line, so that
 * one set of checks serves them all.
 *
 * <p>A worker repeats a step of its recipe: {@code begin}, then {@code end}, or {@code fail} if it lost its connection.
 */
final class Journal {
    record Event(int position, String recipe, String worker, String kind, String value) {}

    private final List<Event> events = new ArrayList<>();

    synchronized void add(String recipe, Object worker, String kind, Object value) {
        events.add(new Event(events.size(), recipe, worker.toString(), kind, value.toString()));
    }

    /** Takes {@code RECIPE WORKER KIND VALUE}, of which the value may be empty. */
    void addLine(String line) {
        String[] words = line.split(" ", 4);
        add(words[0], words[1], words[2], words[3]);
    }

    synchronized List<Event> events(String recipe, String... kinds) {
        Set<String> wanted = Set.of(kinds);
        return events.stream().filter(event -> event.recipe.equals(recipe) && wanted.contains(event.kind)).toList();
    }

    List<String> values(String recipe, String kind) {
        return events(recipe, kind).stream().map(Event::value).toList();
    }

    String lastValue(String recipe, String kind) {
        return values(recipe, kind).stream().reduce((earlier, later) -> later).orElse("(none)");
    }

    long stepsDone(String recipe, int worker) {
        return events(recipe, "end").stream().filter(event -> event.worker.equals("" + worker)).count();
    }

    /** The beginnings of the steps that are under way. */
    List<Event> openSteps(String recipe) {
        Map<String, Event> latest = new HashMap<>();
        events(recipe, "begin", "end", "fail").forEach(event -> latest.put(event.worker, event));
        return latest.values().stream().filter(event -> event.kind.equals("begin")).toList();
    }
}
