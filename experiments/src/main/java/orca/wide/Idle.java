package orca.wide;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import orca.faults.ensemble.Server;
import orca.load.LoadException;

/** What the busiest server uses while its sessions do nothing. */
final class Idle {
    private Idle() {}

    static List<Reading> measure(Rig rig, Duration duration) throws InterruptedException {
        List<Server> servers = rig.trial().ensemble().servers();
        // The compilers may still be at work on the last load.
        Thread.sleep(3 * duration.toMillis());
        long startNanos = System.nanoTime();
        List<Map<Path, Long>> before = servers.stream().map(Idle::nanosByThread).toList();
        Thread.sleep(5 * duration.toMillis());
        long busiestNanos = IntStream.range(0, servers.size()).mapToLong(index -> nanosByThread(servers.get(index))
                .entrySet().stream()
                .mapToLong(thread -> thread.getValue() - before.get(index).getOrDefault(thread.getKey(), 0L)).sum())
                .max().orElseThrow();
        return List.of(new Reading(Reading.Unit.IDLE_CPU, 100.0 * busiestNanos / (System.nanoTime() - startNanos)));
    }

    /** From Linux's scheduler, because a process's own total comes in ticks of 10 ms. */
    private static Map<Path, Long> nanosByThread(Server server) {
        var nanos = new HashMap<Path, Long>();
        try (var threads = Files.newDirectoryStream(Path.of("/proc/" + server.pid() + "/task"))) {
            for (Path thread : threads) {
                try {
                    nanos.put(thread, Long.valueOf(Files.readString(thread.resolve("schedstat")).split(" ", 2)[0]));
                } catch (IOException e) {
                    if (Files.exists(thread)) {
                        throw e;
                    }
                }
            }
        } catch (IOException e) {
            throw new LoadException("Cannot read the CPU time of " + server, e);
        }
        return nanos;
    }
}
