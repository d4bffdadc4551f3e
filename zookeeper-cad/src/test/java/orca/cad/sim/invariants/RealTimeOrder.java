package orca.cad.sim.invariants;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import orca.cad.sim.Answer;
import orca.cad.sim.Call;
import orca.cad.sim.Client;
import orca.cad.sim.Entry;

/** No call returns an older entry than one that was established, for any client, before the call began. */
abstract class RealTimeOrder implements Invariant {
    private final Map<String, Entry> newest = new HashMap<>();
    private final Map<Call, Entry> floors = new HashMap<>();

    abstract Optional<Entry> establishedBy(Answer answer);

    @Override
    public final void invoked(Call call) {
        floors.put(call, newest.get(call.path));
    }

    @Override
    public final void answered(Client client, Answer answer) {
        if (answer instanceof Answer.Reply reply) {
            Entry floor = floors.remove(reply.call());
            if (floor != null && isBound(reply) && reply.entry().index() < floor.index()) {
                throw new Violation(this, reply + " began after " + floor + " was known");
            }
        }
        establishedBy(answer).ifPresent(entry ->
                newest.merge(entry.path(), entry, (old, fresh) -> old.index() > fresh.index() ? old : fresh));
    }

    private static boolean isBound(Answer.Reply reply) {
        return reply.call().kind.writes() ? Answers.promised(reply).isPresent() : Answers.isOrdered(reply);
    }
}
