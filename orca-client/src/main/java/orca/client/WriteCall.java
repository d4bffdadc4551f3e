package orca.client;

import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import orca.cad.Mode;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.InputArchive;
import org.apache.jute.OutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.MultiResponse;
import org.apache.zookeeper.OpResult;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.MultiHeader;
import org.jspecify.annotations.Nullable;

/** One write. It is sent once: after a broken connection nobody can tell whether it took effect. */
final class WriteCall extends Call<WriteResult> {

    /** The reply: a receipt, then the usual body. */
    private record Reply(long version, boolean durable, Set<Long> holders, List<OpResult> outcomes) {}

    private final Write write;
    private final List<Record> requests;
    private volatile boolean sent;

    /** @throws IllegalArgumentException if the write is so large that a server would drop the connection */
    WriteCall(Dispatcher dispatcher, Write write) {
        super(dispatcher);
        this.write = write;
        requests = write.steps.stream().map(step -> step.request().apply(fullPath(step))).toList();
        var counter = new DataOutputStream(OutputStream.nullOutputStream());
        try {
            encode(new BinaryOutputArchive(counter));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (counter.size() > BinaryInputArchive.maxBuffer - Packet.OVERHEAD_BYTES) {
            throw new IllegalArgumentException("With its " + counter.size() + " bytes and a header, " + write
                    + " exceeds jute.maxbuffer, which is " + BinaryInputArchive.maxBuffer);
        }
    }

    @Override
    void start() {
        dispatcher.writer.add(this);
    }

    @Override
    void tick(long nowNanos) {
        // The writer sends it in its turn.
    }

    @Override
    String describe() {
        return write + (sent ? ", which may still take effect" : ", which was not sent");
    }

    /** Returns why it cannot be sent, or null once it has been. */
    @Nullable KeeperException send(Link.Ready server) {
        Status status = server.status();
        LostWriteException loss = dispatcher.provisional.failure();
        if (loss != null) {
            return loss;
        }
        if (write.durable && !status.forceSync()) {
            return new OrcaException(Code.UNIMPLEMENTED,
                    "This ensemble cannot make " + write + " durable: it runs with forceSync=no");
        }
        var packet = new Packet<>(write.multi ? OpCode.multi : write.steps.get(0).type(),
                new Packet.Terms(status.epoch(), 0, Packet.AS_THE_MODE, write.durable), this::encode, this::decode);
        sent = true;
        server.link().send(server.handle(), packet, code -> answered(status, code, packet));
        return null;
    }

    /** Whether it was sent, and its caller still waits for the server's answer. */
    boolean isInFlight() {
        return sent && !result.isDone();
    }

    private String fullPath(Write.Step step) {
        return step.numbered() ? dispatcher.chroot.prefix() + step.path() : dispatcher.chroot.add(step.path());
    }

    private void encode(OutputArchive out) throws IOException {
        for (int i = 0; i < requests.size(); i++) {
            if (write.multi) {
                new MultiHeader(write.steps.get(i).type(), false, -1).serialize(out, "");
            }
            requests.get(i).serialize(out, "");
        }
        if (write.multi) {
            new MultiHeader(-1, true, -1).serialize(out, "");
        }
    }

    private Reply decode(InputArchive in) throws IOException {
        long version = in.readLong("");
        boolean durable = in.readBool("");
        Set<Long> holders = new HashSet<>();
        for (int left = in.readInt(""); left > 0; left--) {
            holders.add(in.readLong(""));
        }
        return new Reply(version, durable, holders, write.multi ? Packet.fill(new MultiResponse(), in).getResultList()
                : List.of(switch (write.steps.get(0).type()) {
                    case OpCode.create2 -> new OpResult.CreateResult(in.readString(""), Packet.fill(new Stat(), in));
                    case OpCode.delete -> new OpResult.DeleteResult();
                    default -> new OpResult.SetDataResult(Packet.fill(new Stat(), in));
                }));
    }

    private void answered(Status status, int code, Packet<Reply> packet) {
        if (result.isDone()) {
            // Its caller was never told that it succeeded, and so is owed nothing if it is lost.
            return;
        }
        if (code == Packet.OTHER_EPOCH || Packet.isBroken(code)) {
            // A session that ends is replaced, so to the caller that too is only a lost connection.
            result.completeExceptionally(KeeperException.create(Code.CONNECTIONLOSS, write.steps.get(0).path()));
            return;
        }
        if (code != Code.OK.intValue()) {
            refused(code, 0, packet);
            return;
        }
        Reply reply = packet.body();
        for (int i = 0; i < reply.outcomes.size(); i++) {
            if (reply.outcomes.get(i) instanceof OpResult.ErrorResult error && error.getErr() != Code.OK.intValue()) {
                refused(error.getErr(), i, packet);
                return;
            }
        }
        if (reply.durable) {
            dispatcher.provisional.durable(reply.version);
        } else if (status.mode() == Mode.ORCA) {
            dispatcher.provisional.acknowledged(reply.version);
        }
        Set<Long> holders = dispatcher.router.noteHolders(reply.version, status.epoch(), reply.holders);
        List<WriteResult.Node> nodes = IntStream.range(0, reply.outcomes.size())
                .mapToObj(i -> note(write.steps.get(i), reply.outcomes.get(i), reply.version)).toList();
        result.complete(new WriteResult(reply.version, reply.durable && status.forceSync(), holders, nodes));
    }

    /** A refusal tells of state just as a read does. */
    private void refused(int code, int step, Packet<Reply> packet) {
        dispatcher.reads.noteForAll(packet.header.getZxid());
        result.completeExceptionally(KeeperException.create(Code.get(code), write.steps.get(step).path()));
    }

    private WriteResult.Node note(Write.Step step, OpResult outcome, long version) {
        if (step.reshapes()) {
            dispatcher.writes.noteForAll(version);
        } else {
            (step.type() == OpCode.check ? dispatcher.reads : dispatcher.writes)
                    .note(dispatcher.chroot.add(step.path()), version);
        }
        if (outcome instanceof OpResult.CreateResult created) {
            return new WriteResult.Node(dispatcher.chroot.remove(created.getPath()), created.getStat());
        }
        return new WriteResult.Node(step.path(), outcome instanceof OpResult.SetDataResult set ? set.getStat() : null);
    }
}
