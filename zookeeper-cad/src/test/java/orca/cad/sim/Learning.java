package orca.cad.sim;

import java.util.List;
import orca.cad.Actions;
import orca.cad.LearnerReplica;
import orca.cad.ToLeader;
import orca.cad.ToLearner;
import org.jspecify.annotations.Nullable;

/** Hosts a follower or an observer. */
final class Learning extends Role implements Actions.OfLearner {
    private final Socket socket;
    private @Nullable LearnerReplica replica;

    Learning(Server server, Leading leader) {
        super(server, leader.epoch, leader.settings);
        socket = new Socket(world, server.id(), server::post, this::receive, () -> stepDown("its link closed"));
        server.disk.acceptedEpoch = epoch;
        leader.accept(socket, server.id());
    }

    @Override
    void submit(Write write) {
        socket.send(write);
    }

    @Override
    List<Socket> peerSockets() {
        return List.of(socket);
    }

    @Override
    public void send(ToLeader message) {
        socket.send(message);
    }

    @Override
    public void flush() {
        if (world.has(Defect.ACK_BEFORE_FSYNC)) {
            long index = server.disk.lastIndex();
            server.post(() -> replica.persisted(index));
        }
        super.flush();
    }

    private void receive(Object message) {
        long nowNanos = server.nowNanos();
        if (message instanceof Sync sync) {
            afterSync(() -> {
                server.disk.install(sync.history(), epoch);
                socket.send(new Synced(sync.index()));
            });
        } else if (message instanceof UpToDate start) {
            replica = new LearnerReplica(settings, world.timing, start.index(), nowNanos, this);
            frontend = new Frontend(this, replica);
        } else if (message instanceof Batch batch) {
            batch.entries().forEach(server.disk::append);
            replica.receive(batch.proposal(), nowNanos);
        } else if (message instanceof ToLearner.Grant grant && world.has(Defect.LEASE_TIMED_FROM_RECEIPT)) {
            replica.receive(new ToLearner.Grant(nowNanos, grant.lengthNanos(), grant.durableIndex()), nowNanos);
        } else if (message instanceof ToLearner.Stamp stamp && world.has(Defect.STAMP_TIMED_FROM_RECEIPT)) {
            replica.receive(new ToLearner.Stamp(nowNanos, stamp.acknowledgedIndex()), nowNanos);
        } else {
            replica.receive((ToLearner) message, nowNanos);
        }
    }
}
