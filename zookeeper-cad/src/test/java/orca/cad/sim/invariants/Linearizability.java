package orca.cad.sim.invariants;

import java.util.Optional;
import orca.cad.sim.Answer;
import orca.cad.sim.Entry;

/**
 * Every later call is ordered after a write that was acknowledged as durable. Indexes order all writes, so with
 * {@link MonotonicReads} this makes each register linearizable where no write is acknowledged early.
 */
public final class Linearizability extends RealTimeOrder {
    @Override
    Optional<Entry> establishedBy(Answer answer) {
        return Answers.promised(answer);
    }
}
