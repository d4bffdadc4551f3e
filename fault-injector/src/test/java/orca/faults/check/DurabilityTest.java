package orca.faults.check;

import static orca.faults.check.Property.READS_SURVIVE;
import static orca.faults.check.Property.WRITES_SURVIVE;
import static orca.faults.history.Operation.AUDITOR;

import orca.faults.history.Kind;
import orca.faults.history.Outcome;
import org.junit.jupiter.api.Test;

class DurabilityTest {
    private final Script script = new Script();

    @Test
    void flagsAReadThatTheAuditLacks() {
        var read = script.read("y", 2, 20);
        script.assertFlags(READS_SURVIVE, read, script.as(AUDITOR).read("x", 1, 10));
    }

    @Test
    void flagsAReadWhoseVersionWasGivenOutAgain() {
        var read = script.read("y", 2, 20);
        var again = script.as("b").write("z", 2, 100);
        script.write("w", 3, 101);
        script.as(AUDITOR).read("w", 3, 101);
        script.assertFlags(READS_SURVIVE, read, again);
    }

    @Test
    void passesAStaleReadOfAValueThatWasOverwritten() {
        script.write("x", 1, 10);
        script.write("y", 2, 20);
        script.as("b").read("x", 1, 10);
        script.as(AUDITOR).read("y", 2, 20);
        script.assertHolds(READS_SURVIVE);
        script.assertHolds(WRITES_SURVIVE);
    }

    @Test
    void lostUnreadWriteBreaksOnlyTheStrongerPromise() {
        script.read("x", 1, 10);
        var write = script.write("y", 2, 20);
        var audit = script.as(AUDITOR).read("x", 1, 10);
        script.assertHolds(READS_SURVIVE);
        script.assertFlags(WRITES_SURVIVE, write, audit);
    }

    @Test
    void syncMakesEarlierWritesBinding() {
        var add = script.add("p");
        script.record(Kind.SYNC, "/", call -> call);
        script.assertFlags(READS_SURVIVE, add, script.as(AUDITOR).list());
    }

    @Test
    void syncBindsNeitherLaterWritesNorOtherSessions() {
        script.as("b").add("p");
        script.as("a").record(Kind.SYNC, "/", call -> call);
        script.add("q");
        script.as(AUDITOR).list();
        script.assertHolds(READS_SURVIVE);
    }

    @Test
    void flagsALostCompareAndSet() {
        var swap = script.swap("y", 2, 20);
        script.assertFlags(READS_SURVIVE, swap, script.as(AUDITOR).read("x", 1, 10));
    }

    @Test
    void flagsAListedChildThatWasReplaced() {
        var list = script.list("p", "q");
        script.assertFlags(READS_SURVIVE, list, script.as(AUDITOR).list("p", "r", "s"));
    }

    @Test
    void passesAnUnansweredWriteThatVanished() {
        script.add("p");
        script.ending(Outcome.UNKNOWN).add("q");
        script.as(AUDITOR).list("p");
        script.assertHolds(WRITES_SURVIVE);
    }
}
