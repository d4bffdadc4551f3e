package orca.cad.sim;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import orca.cad.Actions;
import orca.cad.EpochRecord;
import orca.cad.LeaderReplica;
import orca.cad.Settings;
import orca.cad.ToLeader;
import orca.cad.ToLearner;
import orca.cad.Zxids;
import org.jspecify.annotations.Nullable;

/** Hosts a leader: synchronizes learners, opens the epoch and executes writes. */
final class Leading extends Role implements Actions.OfLeader {
    private final class Link {
        private final Socket socket;
        private int sentCount;

        Link(long id) {
            socket = new Socket(world, server.id(), server::post, message -> receive(id, message), () -> left(id));
        }
    }

    private final Map<Long, Link> links = new TreeMap<>();
    private final Set<Long> synced = new TreeSet<>();
    private final Queue<Write> writes = new ArrayDeque<>();
    private final EpochRecord previous;
    private final long startIndex;
    private final long notBeforeNanos;
    private @Nullable LeaderReplica replica;
    private boolean newWrites;

    /** Starts at the moment when a quorum has accepted the epoch. */
    Leading(Server server, long epoch, Settings settings) {
        super(server, epoch, settings);
        previous = Server.epochRecordOf(server.disk.log);
        startIndex = Zxids.of(epoch, 0);
        notBeforeNanos = server.nowNanos() + (world.has(Defect.NO_WAIT_BY_NEW_LEADER) ? 0 : previous.removalNanos());
        server.disk.currentEpoch = epoch;
        startIfQuorumIsSynced();
    }

    void accept(Socket learner, long id) {
        Link link = new Link(id);
        link.socket.connect(learner);
        Link replaced = links.put(id, link);
        if (replaced != null) {
            replaced.socket.close();
            forget(id);
        }
        List<Entry> history = List.copyOf(frontend == null ? server.disk.log : frontend.applied());
        link.sentCount = history.size();
        link.socket.send(new Sync(history, frontend == null ? startIndex : frontend.appliedIndex()));
    }

    @Override
    void submit(Write write) {
        writes.add(write);
        newWrites = true;
    }

    @Override
    boolean hasNewWrites() {
        return newWrites;
    }

    @Override
    List<Socket> peerSockets() {
        return links.values().stream().map(link -> link.socket).toList();
    }

    @Override
    void execute(long nowNanos) {
        if (replica.mayOpen(nowNanos)) {
            if (previous.needsSuccessor(settings)) {
                EpochRecord next = previous.next(epoch, settings, server.disk.lastIndex());
                append(Entry.EPOCH_RECORD_PATH, next.toText(), null, nowNanos);
            }
            replica.opened();
        }
        while (!writes.isEmpty() && replica.mayWrite(nowNanos)) {
            Write write = writes.remove();
            append(write.call().path, write.call().value, write.call(), nowNanos);
            if (write.server() != server.id()) {
                replica.awaitedAt(write.server(), write.level());
            }
        }
        newWrites = false;
    }

    @Override
    public void send(long learner, ToLearner message) {
        Link link = links.get(learner);
        if (message instanceof ToLearner.Proposal proposal) {
            List<Entry> log = server.disk.log;
            int from = link.sentCount;
            while (link.sentCount < log.size() && log.get(link.sentCount).index() <= proposal.lastIndex()) {
                link.sentCount++;
            }
            link.socket.send(new Batch(List.copyOf(log.subList(from, link.sentCount)), proposal));
        } else {
            link.socket.send(message);
        }
    }

    @Override
    public void drop(long learner, String reason) {
        links.remove(learner).socket.close();
    }

    private void append(String path, String value, @Nullable Call origin, long nowNanos) {
        long index = replica.lastIndex() + 1;
        server.disk.append(new Entry(index, path, value, origin));
        replica.appended(index, value.length(), nowNanos);
    }

    private void receive(long from, Object message) {
        if (message instanceof Write write) {
            submit(write);
        } else if (message instanceof Synced done && replica != null) {
            join(from, done.index());
        } else if (message instanceof Synced) {
            synced.add(from);
            startIfQuorumIsSynced();
        } else {
            replica.receive(from, (ToLeader) message, server.nowNanos());
        }
    }

    private void join(long id, long syncedIndex) {
        links.get(id).socket.send(new UpToDate(syncedIndex));
        replica.learnerJoined(id, syncedIndex, server.nowNanos());
    }

    private void startIfQuorumIsSynced() {
        Set<Long> voters = new TreeSet<>(synced);
        voters.add((long) server.id());
        voters.retainAll(world.quorums.voters());
        if (world.quorums.test().test(voters)) {
            replica = new LeaderReplica(server.id(), world.quorums, settings, world.timing, startIndex,
                    notBeforeNanos, server.nowNanos(), this);
            frontend = new Frontend(this, replica);
            synced.forEach(id -> join(id, startIndex));
        }
    }

    private void left(long id) {
        links.remove(id);
        forget(id);
    }

    private void forget(long id) {
        synced.remove(id);
        if (replica != null) {
            if (world.has(Defect.REMOVAL_ON_SOCKET_CLOSE)) {
                // A member that is believed to have applied everything holds nothing back.
                replica.receive(id, new ToLeader.Ack(0, Long.MAX_VALUE, 0, 0), server.nowNanos());
            }
            replica.learnerLeft(id);
        }
    }
}
