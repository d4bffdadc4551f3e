package orca.cad.sim.invariants;

import java.util.Optional;
import orca.cad.sim.Answer;
import orca.cad.sim.Entry;

/** An acknowledged write is in every later epoch, unless the settings allowed an early acknowledgement. */
public final class NothingPromisedIsLost extends Survival {
    @Override
    Optional<Entry> mustSurvive(Answer answer) {
        return Answers.promised(answer);
    }
}
