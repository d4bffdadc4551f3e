package orca.faults.run;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import orca.faults.check.Promise;
import orca.faults.ensemble.Distribution;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.EnsembleBuilder;
import orca.faults.inject.Fault;
import orca.faults.inject.Nemesis;
import orca.faults.machine.PowerCuts;

/**
 * Everything that defines a run, and so everything needed to resume or repeat it.
 *
 * @param config {@code zoo.cfg} keys, {@code orca.mode} among them, that override the run's own
 * @param promise whose promises bind, which need not be the mode that runs
 * @param periodMillis the mean time from a fault to the next fault or repair
 * @param pauseMillis the mean time for which each client pauses between steps
 * @param levels whether the clients are {@code orca-client}s that choose their levels, rather than stock sessions
 * @param weakened whether they make each request at the next weaker level than it is held to
 */
public record Plan(Distribution distribution, int servers, Map<String, String> config, Promise promise,
        PowerCuts powerCuts, List<Fault> kinds, int faults, int faultsPerRound, int periodMillis, int pauseMillis,
        long seed, boolean levels, boolean weakened) {

    private static final String EVENT_LOOPS = "eventLoops";
    private static final int MAX_SERVERS = 9;

    public Plan {
        require(servers >= 1 && servers <= MAX_SERVERS, "servers must be from 1 to " + MAX_SERVERS, servers);
        require(faults >= 1, "faults must be at least 1", faults);
        require(faultsPerRound >= 1, "faults per round must be at least 1", faultsPerRound);
        require(periodMillis >= 1, "the period must be at least 1 ms", periodMillis);
        require(pauseMillis >= 1, "the clients' pause must be at least 1 ms", pauseMillis);
        if (levels ? distribution != Distribution.ORCA : weakened) {
            throw new IllegalArgumentException(
                    levels ? "Stock ZooKeeper has no levels" : "Only levels can be weakened");
        }
        if (Nemesis.applicable(kinds, servers).isEmpty()) {
            throw new IllegalArgumentException("None of the faults " + kinds + " can strike " + servers + " server");
        }
    }

    /**
     * Short ticks make elections quick, and small logs make snapshots and log rolls frequent. Every other server has
     * several event loops, however many cores there are.
     */
    EnsembleBuilder ensemble(Path root) {
        EnsembleBuilder builder = Ensemble.builder().root(root).distribution(distribution).voters(servers)
                .proxiedLinks()
                .config(Map.of("tickTime", "100", "initLimit", "30", "syncLimit", "10", "maxSessionTimeout", "10000",
                        "snapCount", "300", "preAllocSize", "64"))
                .config(config);
        for (int id = 1; id <= servers && !config.containsKey(EVENT_LOOPS); id++) {
            builder.config(id, EVENT_LOOPS, id % 2 == 0 ? "3" : "1");
        }
        return builder;
    }

    public String describe() {
        return "%s, %d %s%s, held to the promises of %s%s".formatted(distribution.title(), servers,
                servers == 1 ? "server" : "servers", config.isEmpty() ? "" : " with " + config, promise,
                weakened ? ", with every level weakened" : levels ? ", with per-request levels" : "");
    }

    private static void require(boolean holds, String rule, int actual) {
        if (!holds) {
            throw new IllegalArgumentException("Bad plan: " + rule + ", not " + actual);
        }
    }
}
