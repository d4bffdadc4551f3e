package orca.faults.check;

import static orca.faults.check.Property.SESSION_ORDER;
import static orca.faults.history.Operation.AUDITOR;

import org.junit.jupiter.api.Test;

class SessionOrderTest {
    private final Script script = new Script();

    @Test
    void flagsAReadThatMissesItsOwnWrite() {
        var write = script.write("y", 2, 20);
        script.assertFlags(SESSION_ORDER, write, script.read("x", 1, 10));
    }

    @Test
    void passesAReadThatMissesAnotherSessionsWrite() {
        script.write("y", 2, 20);
        script.as("b").read("x", 1, 10);
        script.assertHolds(SESSION_ORDER);
    }

    @Test
    void flagsAPipelinedReadThatSeesALaterWrite() {
        var read = script.during(0, 10).read("y", 2, 20);
        script.assertFlags(SESSION_ORDER, read, script.during(1, 11).write("y", 2, 20));
    }

    @Test
    void flagsWritesToTwoPathsInTheWrongOrder() {
        var first = script.write("x", 1, 20);
        script.assertFlags(SESSION_ORDER, first, script.on("/other").write("y", 1, 10));
    }

    @Test
    void flagsAReadBehindTheSessionsWriteToAnotherPath() {
        script.as("b").read("y", 2, 20);
        var write = script.as("a").on("/other").write("z", 1, 30);
        script.assertFlags(SESSION_ORDER, write, script.on("/r").read("x", 1, 10));
    }

    @Test
    void flagsAnswersOutOfOrder() {
        var first = script.during(0, 20).read("x", 1, 10);
        script.assertFlags(SESSION_ORDER, first, script.during(1, 10).read("x", 1, 10));
    }

    @Test
    void flagsASessionThatOutlivesItsLostWrite() {
        var lost = script.add("p");
        var later = script.reconnect().write("x", 1, 100);
        script.as(AUDITOR).list();
        script.assertFlags(SESSION_ORDER, lost, later);
    }

    @Test
    void passesLostWritesOfASessionThatThenEnded() {
        script.add("p");
        script.add("q");
        script.as("b").reconnect().write("x", 1, 100);
        script.as(AUDITOR).list();
        script.assertHolds(SESSION_ORDER);
    }
}
