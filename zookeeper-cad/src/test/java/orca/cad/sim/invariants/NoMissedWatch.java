package orca.cad.sim.invariants;

import java.util.HashMap;
import java.util.Map;
import orca.cad.Mode;
import orca.cad.sim.Answer;
import orca.cad.sim.Call;
import orca.cad.sim.Client;
import orca.cad.sim.Entry;

/** A client that watches a register gets the event before it sees any change, also across reconnects. */
public final class NoMissedWatch implements Invariant {
    private final Map<Client, Map<String, Entry>> watchedByClient = new HashMap<>();

    @Override
    public void answered(Client client, Answer answer) {
        Map<String, Entry> watched = watchedByClient.computeIfAbsent(client, _ -> new HashMap<>());
        if (answer.source().mode() == Mode.WEAK || (answer instanceof Answer.Welcome welcome && welcome.expired())) {
            watched.clear();
        } else if (answer instanceof Answer.WatchEvent event) {
            watched.remove(event.entry().path());
        } else if (answer instanceof Answer.Reply reply) {
            Entry before = watched.get(reply.call().path);
            if (before != null && before.index() != reply.entry().index()) {
                throw new Violation(this, reply + " came with no event for the watch on " + before);
            }
            if (reply.call().kind == Call.Kind.WATCH) {
                watched.put(reply.call().path, reply.entry());
            }
        }
    }
}
