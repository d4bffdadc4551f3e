package orca.wide;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import orca.faults.ensemble.Commands;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.load.ClosedLoop;
import orca.load.LoadException;
import orca.load.Records;
import orca.load.Sessions;
import orca.load.Tally;
import orca.load.Ycsb;
import orca.text.Text;
import orca.wide.Reading.Unit;
import orca.ycsb.StandardWorkload;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.Ids;

/** A large tree, what it takes of the heap, and what its snapshots do to latency. */
final class Trees {
    static final int VALUE_BYTES = 100;

    private static final int CHILDREN_PER_PARENT = 1_000;
    private static final int CREATES_PER_MULTI = 200;
    private static final int WRITES_IN_FLIGHT = 10;
    private static final Duration SLICE = Duration.ofMillis(100);
    private static final int SLICES_UNTIL_DONE = 5;
    /** Far fewer than any server writes to a snapshot. */
    private static final int FEWEST_ZNODES_PER_SLICE = 2_000;
    private static final Pattern LIVE_BYTES = Pattern.compile("(?m)^Total +\\d+ +(\\d+)");

    private Trees() {}

    static Records of(int znodes) {
        return new Records("/tree", znodes, VALUE_BYTES,
                number -> "parent" + number / CHILDREN_PER_PARENT + "/node" + number);
    }

    static void plant(Records tree, Sessions sessions) throws InterruptedException {
        sessions.repeat("Creating " + tree.root(), 1, 1, number -> tree.create(tree.root()));
        sessions.repeat("Creating the parents", (tree.count() - 1) / CHILDREN_PER_PARENT + 1, CHILDREN_PER_PARENT,
                number -> tree.create(tree.root() + "/parent" + number));
        sessions.repeat("Creating the tree", (tree.count() - 1) / CREATES_PER_MULTI + 1, 2 * sessions.size(),
                number -> Records.multi(IntStream
                        .range(number * CREATES_PER_MULTI, Math.min(tree.count(), (number + 1) * CREATES_PER_MULTI))
                        .mapToObj(node -> Op.create(tree.path(node), tree.value(), Ids.OPEN_ACL_UNSAFE,
                                CreateMode.PERSISTENT)).toList()));
        sessions.sync();
    }

    /** What the live heap has grown by since the servers were empty, over the tree's znodes. */
    static List<Reading> heap(Rig rig) {
        double bytes = liveBytes(rig.trial().ensemble()) - rig.emptyHeapBytes();
        return List.of(new Reading(Unit.HEAP, bytes / rig.records().count()));
    }

    /** After a full collection, on the average server. */
    static double liveBytes(Ensemble ensemble) {
        return ensemble.servers().stream().mapToLong(Trees::liveBytes).average().orElseThrow();
    }

    /** Writes until every server has taken a snapshot, and counts the slices of time in which one's file changed. */
    static List<Reading> snapshot(Rig rig, Duration patience) throws InterruptedException {
        List<Server> servers = rig.trial().ensemble().servers();
        var writes = new Ycsb(StandardWorkload.W, rig.records());
        var during = new Tally();
        long duringNanos = 0;
        var waitingFor = new HashSet<>(servers);
        var files = new HashMap<Server, Map<String, Long>>();
        servers.forEach(server -> files.put(server, snapshotSizes(server)));
        long deadlineNanos = System.nanoTime() + patience.toNanos();
        int quietSlices = SLICES_UNTIL_DONE;
        // With a small snapCount there may never be a pause, so what follows the last server's start is bounded too.
        int slicesLeft = SLICES_UNTIL_DONE + rig.records().count() / FEWEST_ZNODES_PER_SLICE;
        while (!waitingFor.isEmpty() || (quietSlices < SLICES_UNTIL_DONE && slicesLeft-- > 0)) {
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new LoadException(waitingFor + " took no snapshot in " + Text.seconds(patience) + " s");
            }
            long startNanos = System.nanoTime();
            Tally slice = ClosedLoop.run(rig.sessions(), writes, WRITES_IN_FLIGHT, SLICE);
            slice.requireNoErrors("Writing");
            quietSlices++;
            for (Server server : servers) {
                Map<String, Long> sizes = snapshotSizes(server);
                if (!sizes.equals(files.put(server, sizes))) {
                    waitingFor.remove(server);
                    quietSlices = 0;
                }
            }
            // One slice more, for an fsync of the finished file.
            if (quietSlices <= 1) {
                during.add(slice);
                duringNanos += System.nanoTime() - startNanos;
            }
        }
        return List.of(new Reading(Unit.P99, during.percentileMicros(99) / 1e3),
                new Reading(Unit.SLOWEST, during.percentileMicros(100) / 1e3),
                new Reading(Unit.OPERATIONS, during.answered() * 1e9 / duringNanos));
    }

    private static Map<String, Long> snapshotSizes(Server server) {
        var sizes = new HashMap<String, Long>();
        try (var files = Files.newDirectoryStream(server.dataDirectory().resolve("version-2"), "snapshot.*")) {
            files.forEach(file -> sizes.put(file.toString(), file.toFile().length()));
        } catch (IOException e) {
            throw new LoadException("Cannot list the snapshots of " + server, e);
        }
        return sizes;
    }

    private static long liveBytes(Server server) {
        Matcher total = LIVE_BYTES.matcher(
                Commands.run(Commands.jdkTool("jcmd"), Long.toString(server.pid()), "GC.class_histogram"));
        if (!total.find()) {
            throw new LoadException("jcmd gave no total for the heap of " + server);
        }
        return Long.parseLong(total.group(1));
    }
}
