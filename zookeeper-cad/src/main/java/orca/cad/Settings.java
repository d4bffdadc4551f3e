package orca.cad;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * The {@code orca.*} keys and {@code forceSync}, as configured on a server or as settled for an epoch.
 *
 * @param activeSet how many voters hold leases, the leader included
 * @param forceSync false when a written log record counts as persisted
 */
public record Settings(Mode mode, Replication replication, int activeSet, int leaseMs, int flushMs,
        List<String> durablePaths, boolean forceSync) {

    public static final int ALL_VOTERS = Integer.MAX_VALUE;
    public static final String FORCE_SYNC = "forceSync";
    public static final Settings DEFAULTS = parse(Map.of());

    private static final String MODE = "orca.mode";
    private static final String REPLICATION = "orca.replication";
    private static final String ACTIVE_SET = "orca.activeSet";
    private static final String LEASE_MS = "orca.leaseMs";
    private static final String FLUSH_MS = "orca.flushMs";
    private static final String DURABLE_PATHS = "orca.durablePaths";

    public Settings {
        durablePaths = durablePaths.stream().distinct().sorted().toList();
    }

    /**
     * Reads configuration keys.
     *
     * @throws IllegalArgumentException naming the key that is unknown or invalid, and what is allowed
     */
    public static Settings parse(Map<String, String> values) {
        List<String> known = List.of(MODE, REPLICATION, ACTIVE_SET, LEASE_MS, FLUSH_MS, DURABLE_PATHS);
        for (String key : values.keySet()) {
            if (!known.contains(key) && !key.equals(FORCE_SYNC)) {
                throw new IllegalArgumentException("Unknown key " + key + "; allowed: " + String.join(", ", known));
            }
        }
        Mode mode = Mode.parse(values.getOrDefault(MODE, "classic"));
        boolean forceSync = !values.getOrDefault(FORCE_SYNC, "yes").strip().equals("no");
        if (!forceSync && mode.ordersReads()) {
            throw new IllegalArgumentException("forceSync=no would break the promise of orca.mode=" + mode.key()
                    + "; it is allowed only with classic and weak");
        }
        String activeSet = values.getOrDefault(ACTIVE_SET, "all");
        return new Settings(mode,
                choice(REPLICATION, values.getOrDefault(REPLICATION, "async"), Replication.values()),
                activeSet.strip().equalsIgnoreCase("all")
                        ? ALL_VOTERS : number(ACTIVE_SET, activeSet, 1, 255, "all, or a number of voters"),
                number(LEASE_MS, values.getOrDefault(LEASE_MS, "400"), 20, 60_000, "milliseconds"),
                number(FLUSH_MS, values.getOrDefault(FLUSH_MS, "10"), 0, 60_000, "milliseconds"),
                paths(values.getOrDefault(DURABLE_PATHS, "none")),
                forceSync);
    }

    /** The settings of an epoch that these voters start, none of them stock ZooKeeper. */
    public static Settings settle(Collection<Settings> starters) {
        boolean forceSync = starters.stream().anyMatch(Settings::forceSync);
        List<Settings> distinct = starters.stream().map(each -> each.withForceSync(forceSync)).distinct().toList();
        if (distinct.size() == 1) {
            return distinct.get(0);
        }
        return new Settings(Mode.LINEARIZABLE, Replication.SYNC,
                distinct.stream().mapToInt(Settings::activeSet).min().orElseThrow(),
                distinct.stream().mapToInt(Settings::leaseMs).max().orElseThrow(),
                distinct.stream().mapToInt(Settings::flushMs).min().orElseThrow(),
                List.of(), true);
    }

    /** The inverse of {@link #parse}. */
    public Map<String, String> toMap() {
        return new TreeMap<>(Map.of(
                MODE, mode.key(),
                REPLICATION, replication.name().toLowerCase(Locale.ROOT),
                ACTIVE_SET, activeSet == ALL_VOTERS ? "all" : Integer.toString(activeSet),
                LEASE_MS, Integer.toString(leaseMs),
                FLUSH_MS, Integer.toString(flushMs),
                DURABLE_PATHS, durablePaths.isEmpty() ? "none" : String.join(",", durablePaths),
                FORCE_SYNC, forceSync ? "yes" : "no"));
    }

    public Settings withForceSync(boolean value) {
        return new Settings(mode, replication, activeSet, leaseMs, flushMs, durablePaths, value);
    }

    /** Whether a path starts with a durable prefix. The prefix {@code /a/} covers {@code /a} too. */
    public boolean isDurablePath(String path) {
        for (String prefix : durablePaths) {
            if (path.startsWith(prefix) || prefix.equals(path + "/")) {
                return true;
            }
        }
        return false;
    }

    public long leaseNanos() {
        return TimeUnit.MILLISECONDS.toNanos(leaseMs);
    }

    public long flushNanos() {
        return TimeUnit.MILLISECONDS.toNanos(flushMs);
    }

    static <E extends Enum<E>> E choice(String key, String text, E[] choices) {
        for (E choice : choices) {
            if (choice.name().equalsIgnoreCase(text.strip())) {
                return choice;
            }
        }
        throw invalid(key, text, Arrays.stream(choices)
                .map(choice -> choice.name().toLowerCase(Locale.ROOT)).collect(Collectors.joining(", ")));
    }

    private static int number(String key, String text, int least, int most, String what) {
        int value = text.strip().matches("[0-9]{1,9}") ? Integer.parseInt(text.strip()) : -1;
        if (value < least || value > most) {
            throw invalid(key, text, what + " from " + least + " to " + most);
        }
        return value;
    }

    private static List<String> paths(String text) {
        if (text.strip().equalsIgnoreCase("none")) {
            return List.of();
        }
        List<String> paths = Arrays.stream(text.split(",")).map(String::strip).filter(p -> !p.isEmpty()).toList();
        // "/a /b", "/a;/b" or "/a/*" would be one prefix that matches nothing, and so protect nothing.
        if (!paths.stream().allMatch(path -> path.matches("/(?!/)(?!.*(//|[\\s;]/|\\s#))[^*\\p{Cntrl}]*"))) {
            throw invalid(DURABLE_PATHS, text, "none, or comma-separated prefixes that start with /, no wildcards");
        }
        return paths;
    }

    private static IllegalArgumentException invalid(String key, String text, String allowed) {
        return new IllegalArgumentException("Invalid " + key + "=" + text.strip() + "; allowed: " + allowed);
    }
}
