package orca.cad.sim.invariants;

import java.util.HashMap;
import java.util.Map;
import orca.cad.Mode;
import orca.cad.sim.Answer;
import orca.cad.sim.Call;
import orca.cad.sim.Client;
import orca.cad.sim.Entry;

/** A living session is answered in order, sees all that it wrote or read before, and none of its later writes. */
public final class SessionOrder implements Invariant {
    private static final class Session {
        private final Map<String, Entry> known = new HashMap<>();
        private int lastCall;
        private long lastWriteIndex;
    }

    private final Map<Client, Session> sessions = new HashMap<>();

    @Override
    public void answered(Client client, Answer answer) {
        if (answer instanceof Answer.Welcome welcome && welcome.expired()) {
            sessions.remove(client);
        } else if (answer instanceof Answer.Reply reply && answer.source().mode() != Mode.WEAK) {
            check(sessions.computeIfAbsent(client, _ -> new Session()), reply);
        }
    }

    private void check(Session session, Answer.Reply reply) {
        Call call = reply.call();
        Entry entry = reply.entry();
        if (call.number <= session.lastCall || (call.kind.writes() && entry.index() <= session.lastWriteIndex)) {
            throw new Violation(this, reply + " is out of order");
        }
        Entry known = session.known.put(call.path, entry);
        if (known != null && entry.index() < known.index()) {
            throw new Violation(this, reply + " is older than " + known + ", which the session knew");
        }
        if (entry.origin() != null && entry.origin().client == call.client && entry.origin().number > call.number) {
            throw new Violation(this, reply + " shows the later " + entry.origin());
        }
        session.lastCall = call.number;
        session.lastWriteIndex = call.kind.writes() ? entry.index() : session.lastWriteIndex;
    }
}
