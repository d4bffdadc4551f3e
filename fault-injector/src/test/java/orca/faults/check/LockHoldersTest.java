package orca.faults.check;

import static orca.faults.check.Property.ONE_LOCK_HOLDER;

import orca.faults.history.Kind;
import org.junit.jupiter.api.Test;

class LockHoldersTest {
    private final Script script = new Script();

    @Test
    void flagsAHoldInsideALongerOne() {
        var longer = script.during(0, 100).record(Kind.LOCK, "/lock", call -> call);
        script.as("b").during(10, 20).record(Kind.LOCK, "/lock", call -> call);
        var last = script.as("c").during(30, 40).record(Kind.LOCK, "/lock", call -> call);
        script.assertFlags(ONE_LOCK_HOLDER, longer, last);
    }

    @Test
    void passesHoldsThatFollowEachOther() {
        script.during(0, 10).record(Kind.LOCK, "/lock", call -> call);
        script.as("b").during(10, 20).record(Kind.LOCK, "/lock", call -> call);
        script.assertHolds(ONE_LOCK_HOLDER);
    }
}
