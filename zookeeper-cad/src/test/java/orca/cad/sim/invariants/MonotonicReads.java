package orca.cad.sim.invariants;

import java.util.Optional;
import orca.cad.sim.Answer;
import orca.cad.sim.Entry;

/** Once any client has read a write, or had a watch event for it, no later read by anyone returns less. */
public final class MonotonicReads extends RealTimeOrder {
    @Override
    Optional<Entry> establishedBy(Answer answer) {
        return Answers.revealed(answer);
    }
}
