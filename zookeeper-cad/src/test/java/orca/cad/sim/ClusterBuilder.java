package orca.cad.sim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.LongStream;
import orca.cad.Mode;
import orca.cad.Quorums;
import orca.cad.Settings;

/** Describes a simulated cluster. Servers are numbered from 1, voters first. */
public final class ClusterBuilder {
    final int voters;
    final Set<Defect> defects = EnumSet.noneOf(Defect.class);
    final List<Function<SimulatedCluster, Monitor>> monitors = new ArrayList<>();
    int observers;
    long seed;
    boolean jitter;
    Duration silence = Duration.ofSeconds(4);

    private final Map<String, String> common = new HashMap<>();
    private final Map<Integer, Map<String, String>> overrides = new HashMap<>();
    private int[] weights = {};

    ClusterBuilder(int voters, Mode mode) {
        this.voters = voters;
        set("orca.mode", mode.key());
    }

    public ClusterBuilder observers(int count) {
        observers = count;
        return this;
    }

    /** Gives each voter a weight; a quorum has more than half of the sum. */
    public ClusterBuilder weights(int... byVoter) {
        weights = byVoter.clone();
        return this;
    }

    public ClusterBuilder set(String key, Object value) {
        common.put(key, value.toString());
        return this;
    }

    public ClusterBuilder set(int id, String key, Object value) {
        overrides.computeIfAbsent(id, _ -> new HashMap<>()).put(key, value.toString());
        return this;
    }

    /** The host's {@code syncLimit}. Heartbeats come at least four times as often. */
    public ClusterBuilder silence(Duration limit) {
        silence = limit;
        return this;
    }

    /** Makes every latency random. Without this they are fixed, and server 1 wins an even election. */
    public ClusterBuilder jitter(long randomSeed) {
        seed = randomSeed;
        jitter = true;
        return this;
    }

    public ClusterBuilder defect(Defect defect) {
        defects.add(defect);
        return this;
    }

    /** Starts the servers, and runs until all serve and the first leases are granted. */
    public SimulatedCluster start() {
        SimulatedCluster cluster = new SimulatedCluster(this);
        cluster.awaitService();
        return cluster;
    }

    Settings settingsOf(int id) {
        Map<String, String> keys = new HashMap<>(common);
        keys.putAll(overrides.getOrDefault(id, Map.of()));
        return Settings.parse(keys);
    }

    Quorums quorums() {
        Set<Long> ids = new TreeSet<>(LongStream.rangeClosed(1, voters).boxed().toList());
        return weights.length == 0
                ? Quorums.majorityOf(ids) : new Quorums(ids, some -> 2 * weightOf(some) > weightOf(ids));
    }

    private int weightOf(Set<Long> ids) {
        return ids.stream().mapToInt(id -> weights[id.intValue() - 1]).sum();
    }
}
