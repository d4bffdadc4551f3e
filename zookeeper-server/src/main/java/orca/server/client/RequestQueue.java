package orca.server.client;

import java.util.ArrayDeque;
import java.util.Queue;
import orca.cad.Level;
import orca.server.storage.LogEntry;
import orca.server.wire.Opcodes;
import orca.server.wire.Write;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.Request;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one session's requests in order. A read executes after the session's earlier writes are applied here and
 * before its later ones are, so a write leaves for the leader only once no read before it can still have to wait.
 */
final class RequestQueue {
    /** Past either of these the socket is not read. */
    private static final int MAX_REQUESTS = 4096;
    private static final long MAX_BYTES = 2L << 20;
    /** Reads between writes in flight must execute even if the client is not reading, so they are few. */
    private static final int MAX_ADMITTED_READS = 64;

    private static final class Operation {
        private final Request request;
        private final @Nullable Envelope envelope;
        private final int bytes;
        /** The error that answers it in its turn, in place of executing it. */
        private @Nullable Integer refusal;
        /** For a read, the barrier that it waits for, or 0. */
        private long ticket;
        /** Set once a write is admitted, with what its acknowledgement waits for. */
        private @Nullable Write write;
        private Level level = Level.DURABLE;

        Operation(Request request, @Nullable Envelope envelope) {
            this.request = request;
            this.envelope = envelope;
            bytes = request.request.capacity();
        }
    }

    private final ClientConnection connection;
    private final ClientService service;
    private final Outbox outbox;
    private final Queue<Operation> arrived = new ArrayDeque<>();
    /** Writes sent to the leader, and reads that have their lease check or barrier. */
    private final Queue<Operation> admitted = new ArrayDeque<>();

    private long bytes;
    private int writesInFlight;
    private long lastTicket;
    private boolean open;

    RequestQueue(ClientConnection connection, ClientService service, Outbox outbox) {
        this.connection = connection;
        this.service = service;
        this.outbox = outbox;
    }

    /** Sends the write that creates the session. Nothing else is admitted until {@link #setOpen}. */
    void createSession(Request request) {
        Operation operation = new Operation(request, null);
        bytes += operation.bytes;
        submit(operation);
    }

    void setOpen(boolean value) {
        open = value;
    }

    void add(Request request, @Nullable Envelope envelope) {
        Operation operation = new Operation(request, envelope);
        operation.refusal = envelope == null ? null : envelope.refusal(service);
        bytes += operation.bytes;
        arrived.add(operation);
        advance();
    }

    /** Applies the transaction if it answers this queue's oldest write, and says whether it did. */
    boolean apply(LogEntry entry) {
        Operation oldest = admitted.peek();
        int type = entry.header().getType();
        if (oldest == null || oldest.write == null || oldest.write.xid() != entry.header().getCxid()
                || (type != oldest.write.type() && type != OpCode.error)) {
            return false;
        }
        retire();
        writesInFlight--;
        service.writeFinished(oldest.bytes);
        service.check.apply(entry, oldest.request, oldest.write, oldest.level,
                oldest.envelope == null ? null : Envelope.receipt(service, entry.zxid()), connection);
        advance();
        return true;
    }

    /** Executes and admits as far as possible. */
    void advance() {
        do {
            while (mayExecute(admitted.peek())) {
                execute(retire());
            }
        } while (admitNext());
    }

    /** Drops everything. Writes that have left may still take effect. */
    void clear() {
        admitted.stream().filter(each -> each.write != null).forEach(write -> service.writeFinished(write.bytes));
        admitted.clear();
        arrived.clear();
        open = false;
    }

    int size() {
        return arrived.size() + admitted.size();
    }

    /** Whether something other than a transaction from the leader has to happen before the queue can move. */
    boolean isBlocked() {
        return !arrived.isEmpty() || (writesInFlight == 0 && !admitted.isEmpty());
    }

    boolean isFull() {
        return size() >= MAX_REQUESTS || bytes >= MAX_BYTES;
    }

    private boolean mayExecute(@Nullable Operation oldest) {
        return oldest != null && oldest.write == null && hasPassed(oldest.ticket)
                && (writesInFlight > 0 || !outbox.isFull());
    }

    private boolean admitNext() {
        Operation next = arrived.peek();
        if (next == null || !open || outbox.isFull()) {
            return false;
        }
        int type = next.request.type;
        if (type == OpCode.auth || type == OpCode.sasl || next.refusal != null) {
            // Authentication changes what later requests may do, and must not change what earlier ones may.
            if (!admitted.isEmpty()) {
                return false;
            }
            admitted.add(arrived.remove());
        } else if (Write.isWrite(type)) {
            if (!hasPassed(lastTicket) || !service.hasRoomForWrite()) {
                return false;
            }
            open = type != OpCode.closeSession;
            submit(arrived.remove());
        } else {
            if (admitted.size() - writesInFlight >= MAX_ADMITTED_READS) {
                return false;
            }
            next.ticket = needsBarrier(next) ? service.requestBarrier() : 0;
            lastTicket = Math.max(lastTicket, next.ticket);
            admitted.add(arrived.remove());
        }
        return true;
    }

    /** Checks a read against the lease, or against its own terms. One that is refused needs no barrier. */
    private boolean needsBarrier(Operation read) {
        if (read.request.type == OpCode.sync) {
            return !isRefused(read, null);
        }
        Envelope envelope = read.envelope;
        if (envelope != null && envelope.isAheadOf(service)) {
            read.refusal = envelope.waits() ? null : Opcodes.ERROR_BEHIND;
            return envelope.waits();
        }
        return (envelope == null || envelope.needsLease()) && !service.mayRead();
    }

    private boolean isRefused(Operation operation, @Nullable Write write) {
        Code code = service.sequencer.refusal(write);
        operation.refusal = code == null ? null : code.intValue();
        return code != null;
    }

    private void submit(Operation operation) {
        Request request = operation.request;
        Write write =
                Write.read(request.sessionId, request.cxid, request.type, request.request, connection.identities());
        admitted.add(operation);
        if (!isRefused(operation, write)) {
            operation.write = write;
            boolean durable = operation.envelope != null && operation.envelope.waits();
            operation.level = durable ? Level.DURABLE : write.level(service.policy);
            writesInFlight++;
            service.submit(write, operation.level, operation.bytes);
        }
    }

    private void execute(Operation operation) {
        Request request = operation.request;
        if (operation.refusal != null) {
            answerAtOnce(request, operation.refusal, null);
        } else if (request.type == OpCode.auth || request.type == OpCode.sasl) {
            connection.authenticate(request);
        } else if (operation.envelope != null && operation.envelope.minIndex() > service.check.appliedIndex()) {
            // Even the leader has no such version.
            answerAtOnce(request, Opcodes.ERROR_BEHIND, null);
        } else if (request.type == OpCode.ping) {
            answerAtOnce(request, 0, Envelope.status(service));
        } else {
            service.check.read(request, connection);
            if (isCounted(request.type)) {
                service.counters.readsServed++;
                service.counters.readsWaited += operation.ticket != 0 || outbox.wasHeld() ? 1 : 0;
            }
        }
    }

    /** Sends what tells nothing of the tree. */
    private void answerAtOnce(Request request, int error, @Nullable Answer body) {
        boolean closes = request.type == OpCode.closeSession && error == 0;
        outbox.expect(Level.MEMORY, 0, false);
        connection.answer(request, closes ? "CLOS" : "NA", error, body);
        if (closes) {
            connection.sendCloseSession();
        }
    }

    private static boolean isCounted(int type) {
        return switch (type) {
            case OpCode.getData, OpCode.exists, OpCode.getChildren, OpCode.getChildren2, OpCode.getACL,
                    Opcodes.MULTI_READ, Opcodes.GET_EPHEMERALS, Opcodes.GET_ALL_CHILDREN_NUMBER -> true;
            default -> false;
        };
    }

    private Operation retire() {
        Operation oldest = admitted.remove();
        bytes -= oldest.bytes;
        return oldest;
    }

    private boolean hasPassed(long ticket) {
        return ticket == 0 || ticket <= service.replica.passedBarrier();
    }
}
