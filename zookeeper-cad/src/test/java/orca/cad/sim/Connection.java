package orca.cad.sim;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import orca.cad.Level;
import orca.cad.OutputGate;
import orca.cad.Replica;
import org.jspecify.annotations.Nullable;

/** A server's side of one client's link: session order on the way in, the output gate on the way out. */
final class Connection {
    /** A client's first message. */
    record Hello(long presentedIndex, List<String> watches) {
        boolean isNewSession() {
            return presentedIndex == 0 && watches.isEmpty();
        }
    }

    record Packet(Answer answer, long headerIndex) {}

    private static final class Pending {
        private final Call call;
        /** The barrier that a read waits for, or 0. */
        private final long ticket;
        private boolean submitted;

        Pending(Call call, long ticket) {
            this.call = call;
            this.ticket = ticket;
        }
    }

    final Socket socket;

    private final World world;
    private final Frontend frontend;
    private final Replica replica;
    private final Answer.Source source;
    private final Queue<Pending> pending = new ArrayDeque<>();
    private final Set<String> watches = new HashSet<>();
    private OutputGate<Answer> gate;
    private @Nullable Hello reconnect;
    private long reconnectTicket;

    Connection(Server server, Frontend frontend) {
        this.frontend = frontend;
        world = server.world;
        replica = frontend.replica;
        source = frontend.source;
        gate = new OutputGate<>(replica, 0);
        socket = new Socket(world, server.id(), server::post, this::receive, () -> { });
    }

    /** Sees an entry just after it was applied, and before the next one is. */
    void applied(Entry entry) {
        if (watches.remove(entry.path())) {
            fire(entry);
        }
        if (!pending.isEmpty() && pending.element().call == entry.origin()) {
            Call write = pending.remove().call;
            send(new Answer.Reply(source, write, entry), writeLevel(write), entry.index(), true);
            advance();
        }
    }

    /** Resumes what waited for a barrier, and sends what may leave. */
    void resume() {
        if (reconnect != null && reconnectTicket <= replica.passedBarrier()) {
            welcome(reconnect);
            reconnect = null;
        }
        advance();
        for (Answer answer = gate.release(); answer != null; answer = gate.release()) {
            socket.send(new Packet(answer, gate.headerIndex()));
        }
    }

    private void receive(Object message) {
        if (message instanceof Hello hello && !hello.isNewSession()) {
            gate = new OutputGate<>(replica, hello.presentedIndex());
            reconnect = hello;
            reconnectTicket = replica.requestBarrier();
        } else if (message instanceof Call call) {
            boolean admitted = call.kind.writes() || replica.mayRead(frontend.nowNanos());
            pending.add(new Pending(call, admitted ? 0 : replica.requestBarrier()));
            advance();
        }
    }

    private void welcome(Hello hello) {
        boolean lost = frontend.epochRecord().lost(hello.presentedIndex()) && !world.has(Defect.UNCHECKED_RECONNECT);
        if (!lost && hello.presentedIndex() > frontend.appliedIndex()) {
            socket.close();
            return;
        }
        send(new Answer.Welcome(source, lost), source.policy().revealLevel(), frontend.appliedIndex(), false);
        for (String path : hello.watches()) {
            Entry current = frontend.get(path);
            if (current.index() > hello.presentedIndex() && !world.has(Defect.WATCHES_RESET_BLINDLY)) {
                fire(current);
            } else {
                watches.add(path);
            }
        }
    }

    private void advance() {
        long passed = replica.passedBarrier();
        while (!pending.isEmpty() && !pending.element().call.kind.writes() && pending.element().ticket <= passed) {
            Call read = pending.remove().call;
            Entry entry = frontend.get(read.path);
            if (read.kind == Call.Kind.WATCH) {
                watches.add(read.path);
            }
            send(new Answer.Reply(source, read, entry), source.policy().revealLevel(), entry.index(), false);
        }
        for (Pending next : pending) {
            // A write sent now could be applied before this read's barrier has passed.
            if (next.ticket > passed) {
                break;
            }
            if (next.call.kind.writes() && !next.submitted) {
                next.submitted = true;
                frontend.submit(new Role.Write(next.call, source.server(), writeLevel(next.call)));
            }
        }
    }

    private void fire(Entry entry) {
        Level level = world.has(Defect.UNGATED_WATCH_EVENT) ? Level.MEMORY : source.policy().revealLevel();
        send(new Answer.WatchEvent(source, entry), level, entry.index(), false);
    }

    private Level writeLevel(Call write) {
        return source.policy().writeLevel(write.kind == Call.Kind.BLIND_WRITE, List.of(write.path));
    }

    private void send(Answer answer, Level level, long reveals, boolean acknowledges) {
        gate.add(new OutputGate.Item<>(answer, 1, level, reveals, frontend.appliedIndex(), acknowledges));
    }
}
