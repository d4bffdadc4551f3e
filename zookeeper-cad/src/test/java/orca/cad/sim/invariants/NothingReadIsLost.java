package orca.cad.sim.invariants;

import java.util.Optional;
import orca.cad.sim.Answer;
import orca.cad.sim.Entry;

/** A write that a read or a watch event has revealed is in every later epoch. */
public final class NothingReadIsLost extends Survival {
    @Override
    Optional<Entry> mustSurvive(Answer answer) {
        return Answers.revealed(answer);
    }
}
