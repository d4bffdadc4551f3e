package orca.faults.check;

import static orca.faults.check.Property.MONOTONIC_READS;

import orca.faults.history.Outcome;
import org.junit.jupiter.api.Test;

class MonotonicReadsTest {
    private final Script script = new Script();

    @Test
    void flagsAnOlderReadByAnotherClient() {
        var first = script.read("y", 2, 20);
        var second = script.as("b").read("x", 1, 10);
        script.assertFlags(MONOTONIC_READS, first, second);
    }

    @Test
    void passesAnOlderReadThatOverlaps() {
        script.during(0, 10).read("y", 2, 20);
        script.as("b").during(10, 20).read("x", 1, 10);
        script.assertHolds(MONOTONIC_READS);
    }

    @Test
    void passesAReadThatMissesAnUnreadWrite() {
        script.write("y", 2, 20);
        script.as("b").read("x", 1, 10);
        script.assertHolds(MONOTONIC_READS);
    }

    @Test
    void flagsAReadThatMissesWhatAnotherPathImplied() {
        var first = script.on("/other").read("z", 1, 30);
        var second = script.as("b").on("/r").read("x", 1, 10);
        script.read("y", 2, 20);
        script.assertFlags(MONOTONIC_READS, first, second);
    }

    @Test
    void passesAnOldValueThatWasStillCurrent() {
        script.on("/other").read("z", 1, 30);
        script.as("b").on("/r").read("x", 1, 10);
        script.read("y", 2, 40);
        script.assertHolds(MONOTONIC_READS);
    }

    @Test
    void flagsAReadBehindAWatchEvent() {
        var event = script.event(2);
        script.assertFlags(MONOTONIC_READS, event, script.as("b").read("x", 1, 10));
    }

    @Test
    void flagsAReadBehindARefusedCompareAndSet() {
        var refused = script.ending(Outcome.FAILED).swap("y", 2, 0);
        script.assertFlags(MONOTONIC_READS, refused, script.as("b").read("x", 1, 10));
    }

    @Test
    void flagsAListThatShrinks() {
        var first = script.list("p", "q");
        script.assertFlags(MONOTONIC_READS, first, script.as("b").list("p"));
    }
}
