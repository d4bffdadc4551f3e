package orca.cad.sim.invariants;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import orca.cad.Mode;
import orca.cad.Zxids;
import orca.cad.sim.Answer;
import orca.cad.sim.Client;
import orca.cad.sim.Entry;
import orca.cad.sim.Server;

/** A reconnecting session is expired if, and only if, a write that was acknowledged to it is lost. */
public final class OnlyLosersExpire implements Invariant {
    private final Map<Long, List<Entry>> histories = new HashMap<>();
    private final Map<Client, List<Entry>> acknowledged = new HashMap<>();

    @Override
    public void elected(Server leader, long epoch, List<Entry> history) {
        histories.put(epoch, history);
    }

    @Override
    public void answered(Client client, Answer answer) {
        List<Entry> writes = acknowledged.computeIfAbsent(client, _ -> new ArrayList<>());
        if (answer instanceof Answer.Reply reply && reply.call().kind.writes() && answer.source().mode() != Mode.WEAK) {
            writes.add(reply.entry());
        } else if (answer instanceof Answer.Welcome welcome) {
            long epoch = welcome.source().epoch();
            List<Entry> lost = writes.stream().filter(write -> Zxids.epoch(write.index()) < epoch
                    && !Entry.isIn(histories.get(epoch), write.index())).toList();
            if (welcome.expired() == lost.isEmpty()) {
                throw new Violation(this, client + " lost " + lost + " and was told " + welcome);
            }
            if (welcome.expired()) {
                writes.clear();
            }
        }
    }
}
