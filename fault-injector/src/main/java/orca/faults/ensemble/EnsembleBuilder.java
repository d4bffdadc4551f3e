package orca.faults.ensemble;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Describes an ensemble. Servers are numbered from 1, voters first. A per-server setting overrides a common one. */
public final class EnsembleBuilder {
    private static final int MAX_PORT = 65_535;

    Path root = Path.of(System.getProperty("orca.root", "."));
    int voters = 3;
    int observers;
    @Nullable Path directory;
    int firstClientPort;
    boolean proxiedLinks;
    @Nullable Class<?> program;
    String logLevel = "INFO";
    List<String> jvmOptions = List.of("-Xmx256m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1");

    private Distribution distribution = Distribution.ORCA;
    private final Map<Integer, Distribution> distributions = new HashMap<>();
    private final Map<String, String> commonConfig = new LinkedHashMap<>();
    private final Map<Integer, Map<String, String>> configs = new HashMap<>();

    EnsembleBuilder() {}

    /** The checkout that holds the built distributions; by default the system property {@code orca.root}. */
    public EnsembleBuilder root(Path checkout) {
        root = checkout;
        return this;
    }

    public EnsembleBuilder distribution(Distribution forAll) {
        distribution = forAll;
        return this;
    }

    public EnsembleBuilder distribution(int id, Distribution forOne) {
        distributions.put(id, forOne);
        return this;
    }

    /** Runs this class from this JVM's class path in place of ZooKeeper. Its argument is the {@code zoo.cfg}. */
    public EnsembleBuilder program(Class<?> main) {
        program = main;
        return this;
    }

    /** Three by default. One voter with no observer is a standalone server. */
    public EnsembleBuilder voters(int count) {
        voters = count;
        return this;
    }

    public EnsembleBuilder observers(int count) {
        observers = count;
        return this;
    }

    /** Sets a {@code zoo.cfg} key on every server. */
    public EnsembleBuilder config(String key, String value) {
        commonConfig.put(key, value);
        return this;
    }

    public EnsembleBuilder config(Map<String, String> keys) {
        commonConfig.putAll(keys);
        return this;
    }

    public EnsembleBuilder config(int id, String key, String value) {
        configs.computeIfAbsent(id, _ -> new LinkedHashMap<>()).put(key, value);
        return this;
    }

    /** Replaces the default options, which favour a small heap and a quick start over peak speed. */
    public EnsembleBuilder jvmOptions(List<String> options) {
        jvmOptions = List.copyOf(options);
        return this;
    }

    /** The servers' root log level, {@code INFO} by default. */
    public EnsembleBuilder logLevel(String level) {
        logLevel = level;
        return this;
    }

    /** Keeps data and logs in this directory, and reuses what is there. By default they are deleted on close. */
    public EnsembleBuilder directory(Path kept) {
        directory = kept;
        return this;
    }

    /** Prefers this client port for server 1, the next for server 2, and so on. A taken port is replaced. */
    public EnsembleBuilder clientPortsFrom(int port) {
        firstClientPort = port;
        return this;
    }

    /** Routes all traffic between servers through this process, so that {@link Ensemble#links} can disturb it. */
    public EnsembleBuilder proxiedLinks() {
        proxiedLinks = true;
        return this;
    }

    /** Lays the ensemble out without starting any server. */
    public Ensemble build() {
        validate();
        return new Ensemble(this);
    }

    /** Starts every server and waits until all serve. Nothing is left running if that fails. */
    public Ensemble start() {
        Ensemble ensemble = build();
        try {
            ensemble.startAll();
            ensemble.awaitServing();
            return ensemble;
        } catch (RuntimeException failure) {
            ensemble.close();
            throw failure;
        }
    }

    int size() {
        return voters + observers;
    }

    Distribution distributionOf(int id) {
        return distributions.getOrDefault(id, distribution);
    }

    Map<String, String> configOf(int id) {
        var config = new LinkedHashMap<>(commonConfig);
        config.putAll(configs.getOrDefault(id, Map.of()));
        return config;
    }

    private void validate() {
        if (voters < 1 || observers < 0) {
            throw new EnsembleException("An ensemble needs at least 1 voter and 0 observers, not " + voters + " and "
                    + observers);
        }
        if (firstClientPort < 0 || firstClientPort > MAX_PORT - size() + 1) {
            throw new EnsembleException(size() + " client ports cannot start at " + firstClientPort);
        }
        var named = new ArrayList<>(configs.keySet());
        named.addAll(distributions.keySet());
        for (int id : named) {
            if (id < 1 || id > size()) {
                throw new EnsembleException("There is no server " + id + " among " + size());
            }
        }
    }
}
