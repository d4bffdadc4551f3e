package orca.cad.sim.invariants;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import orca.cad.sim.Answer;
import orca.cad.sim.Client;
import orca.cad.sim.Entry;
import orca.cad.sim.Server;

/** Certain answers name an entry that every later epoch must start with. */
abstract class Survival implements Invariant {
    private final NavigableMap<Long, List<Entry>> histories = new TreeMap<>();
    private final List<Answer> answers = new ArrayList<>();

    abstract Optional<Entry> mustSurvive(Answer answer);

    @Override
    public final void elected(Server leader, long epoch, List<Entry> history) {
        histories.put(epoch, history);
        answers.forEach(answer -> check(answer, epoch, history));
    }

    @Override
    public final void answered(Client client, Answer answer) {
        if (mustSurvive(answer).isPresent()) {
            answers.add(answer);
            histories.tailMap(answer.source().epoch(), false)
                    .forEach((epoch, history) -> check(answer, epoch, history));
        }
    }

    private void check(Answer answer, long epoch, List<Entry> history) {
        if (!Entry.isIn(history, mustSurvive(answer).orElseThrow().index())) {
            throw new Violation(this, "epoch " + epoch + " starts without the entry of " + answer);
        }
    }
}
