package orca.faults.check;

import static orca.faults.check.Property.LINEARIZABLE;

import orca.faults.history.Outcome;
import org.junit.jupiter.api.Test;

class LinearizabilityTest {
    private final Script script = new Script();

    @Test
    void passesReadsOnEitherSideOfAConcurrentWrite() {
        script.during(0, 100).write("x", 1, 10);
        script.as("b").during(10, 20).read("", 0, 1);
        script.read("x", 1, 10);
        script.assertHolds(LINEARIZABLE);
    }

    @Test
    void flagsAReadThatMissesAnAcknowledgedWrite() {
        var write = script.write("x", 1, 10);
        script.assertFlags(LINEARIZABLE, write, script.as("b").read("", 0, 1));
    }

    @Test
    void flagsAReadOfAWriteNotYetSent() {
        var read = script.read("x", 1, 10);
        script.assertFlags(LINEARIZABLE, read, script.as("b").ending(Outcome.UNKNOWN).write("x", 0, 0));
    }

    @Test
    void passesAnUnansweredWriteThatLandsLate() {
        script.ending(Outcome.UNKNOWN).write("x", 0, 0);
        script.as("b").read("", 0, 1);
        script.read("x", 1, 10);
        script.assertHolds(LINEARIZABLE);
    }

    @Test
    void passesAVersionThatAnUnansweredWriteExplains() {
        script.ending(Outcome.UNKNOWN).write("x", 0, 0);
        script.write("y", 2, 20);
        script.assertHolds(LINEARIZABLE);
    }

    @Test
    void flagsAVersionThatNoWriteExplains() {
        var write = script.write("y", 2, 20);
        script.assertFlags(LINEARIZABLE, write, write);
    }

    @Test
    void flagsAValueThatNobodyWrote() {
        var read = script.read("x", 1, 10);
        script.assertFlags(LINEARIZABLE, read, read);
    }

    @Test
    void flagsTwoWinnersOfOneCompareAndSet() {
        var first = script.during(0, 10).swap("x", 1, 10);
        script.assertFlags(LINEARIZABLE, first, script.as("b").during(0, 11).swap("y", 1, 11));
    }

    @Test
    void flagsACompareAndSetThatLandedOnAnotherVersion() {
        script.write("x", 1, 10);
        var swap = script.ending(Outcome.UNKNOWN).swap("y", 1, 0);
        script.assertFlags(LINEARIZABLE, swap, script.read("y", 2, 20));
    }

    @Test
    void flagsARefusalWithNoRival() {
        var refused = script.ending(Outcome.FAILED).swap("x", 1, 0);
        script.assertFlags(LINEARIZABLE, refused, script.write("y", 1, 10));
    }

    @Test
    void passesARefusalWithARival() {
        script.write("y", 1, 10);
        script.ending(Outcome.FAILED).swap("x", 1, 0);
        script.assertHolds(LINEARIZABLE);
    }

    @Test
    void flagsARefusedValueThatIsRead() {
        var refused = script.ending(Outcome.FAILED).swap("x", 1, 0);
        script.assertFlags(LINEARIZABLE, refused, script.read("x", 1, 10));
    }

    @Test
    void flagsAListThatShowsTheLaterChildOnly() {
        var first = script.add("p");
        var second = script.add("q");
        script.as("b").during(0, 100).list("q");
        script.assertFlags(LINEARIZABLE, first, second);
    }

    @Test
    void flagsListsThatDisagreeOnTheOrderOfConcurrentChildren() {
        script.during(0, 100).add("p");
        script.as("b").during(0, 100).add("q");
        var first = script.as("c").during(10, 20).list("p");
        script.assertFlags(LINEARIZABLE, first, script.list("q"));
    }

    @Test
    void passesAGrowingList() {
        script.add("p");
        script.list("p");
        script.add("q");
        script.list("p", "q");
        script.assertHolds(LINEARIZABLE);
    }
}
