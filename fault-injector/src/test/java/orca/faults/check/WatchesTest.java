package orca.faults.check;

import static orca.faults.check.Property.NO_MISSED_WATCH;

import org.junit.jupiter.api.Test;

class WatchesTest {
    private final Script script = new Script();

    @Test
    void flagsAChangeSeenBeforeItsEvent() {
        var watch = script.watch("x", 1, 10);
        var changed = script.reconnect().read("y", 2, 20);
        script.event(2);
        script.assertFlags(NO_MISSED_WATCH, watch, changed);
    }

    @Test
    void passesAChangeSeenAfterItsEvent() {
        script.watch("x", 1, 10);
        script.read("x", 1, 10);
        script.event(2);
        script.read("y", 2, 20);
        script.read("z", 3, 30);
        script.assertHolds(NO_MISSED_WATCH);
    }

    @Test
    void anotherSessionsEventIsNoExcuse() {
        var watch = script.watch("x", 1, 10);
        script.as("b").event(2);
        script.assertFlags(NO_MISSED_WATCH, watch, script.as("a").read("y", 2, 20));
    }
}
