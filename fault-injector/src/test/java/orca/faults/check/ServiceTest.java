package orca.faults.check;

import static orca.faults.check.Property.SERVICE_RETURNS;

import orca.faults.history.Kind;
import orca.faults.history.Outcome;
import org.junit.jupiter.api.Test;

class ServiceTest {
    private final Script script = new Script();

    @Test
    void flagsAnOutage() {
        var outage = script.ending(Outcome.FAILED).record(Kind.SERVICE, "", call -> call);
        script.assertFlags(SERVICE_RETURNS, outage, outage);
    }

    @Test
    void flagsAnErrorThatNoFaultExplains() {
        var odd = script.ending(Outcome.UNKNOWN).record(Kind.ADD, "/l", call -> call.error("NODEEXISTS"));
        script.assertFlags(SERVICE_RETURNS, odd, odd);
    }

    @Test
    void passesLostConnections() {
        script.ending(Outcome.UNKNOWN).record(Kind.ADD, "/l", call -> call.error("CONNECTIONLOSS"));
        script.record(Kind.SERVICE, "", call -> call);
        script.assertHolds(SERVICE_RETURNS);
    }
}
