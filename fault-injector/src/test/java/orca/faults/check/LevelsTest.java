package orca.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import orca.cad.Zxids;
import orca.faults.history.Kind;
import orca.faults.history.Operation;
import orca.faults.history.Outcome;
import org.junit.jupiter.api.Test;

class LevelsTest {
    private static final long NEXT_EPOCH = Zxids.of(1, 1);

    private final Script script = new Script();

    @Test
    void linearizableReadMayMissOnlyAConcurrentOrALostWrite() {
        script.during(0, 100);
        script.write("1", 1, 11);
        script.as("b").during(50, 60);
        script.readAt("linearizable", "", 0, 1);
        script.as("a").during(110, 120);
        Operation lost = script.write("2", 2, 12);
        script.readAt("linearizable", "1", 1, 11);
        script.assertHolds(Property.LINEARIZABLE_LEVEL);

        script.assertFlags(Property.LINEARIZABLE_LEVEL, lost, script.readAt("linearizable", "", 0, 1));
    }

    @Test
    void boundedReadMayMissOnlyWhatIsYoungerThanItsBound() {
        Operation write = script.write("1", 1, 11);
        script.readAt("eventual", "1", 1, 11);
        script.during(900, 5_000);
        script.readAt("bounded:1", "", 0, 1);
        script.assertHolds(Property.BOUNDED_LEVEL);

        script.assertFlags(Property.BOUNDED_LEVEL, write, script.readAt("bounded:1", "", 0, 1));
    }

    @Test
    void monotonicReadAnswersOnlyToItsOwnClientsReads() {
        script.write("1", 1, 11);
        script.readAt("monotonic", "", 0, 1);
        Operation seen = script.readAt("eventual", "1", 1, 11);
        script.as("b");
        script.readAt("monotonic", "", 0, 1);
        script.assertHolds(Property.MONOTONIC_LEVEL);

        script.as("a").assertFlags(Property.MONOTONIC_LEVEL, seen, script.readAt("monotonic", "", 0, 1));
    }

    @Test
    void nodeThatWasSeenDeletedMustNotComeBack() {
        script.record(Kind.ADD, "/i", call -> call.value("x").zxid(11).level(Operation.DURABLE));
        script.record(Kind.DELETE, "/i/x", call -> call.zxid(12).level(Operation.DURABLE));
        script.as("b");
        exists(-1, 10);
        exists(0, 11);
        Operation gone = exists(-1, 12);
        script.assertHolds(Property.MONOTONIC_LEVEL);

        script.assertFlags(Property.MONOTONIC_LEVEL, gone, exists(0, 11));
    }

    @Test
    void causalReadAnswersToOtherPathsToo() {
        script.write("1", 1, 11);
        script.on("/other");
        script.write("2", 1, 12);
        script.as("b");
        Operation effect = script.readAt("eventual", "2", 1, 12);
        script.on("/r");
        script.readAt("monotonic", "", 0, 1);
        script.assertHolds(Property.MONOTONIC_LEVEL);

        script.assertFlags(Property.CAUSAL_LEVEL, effect, script.readAt("causal", "", 0, 1));
    }

    @Test
    void ownWriteBindsUntilItsClientIsToldOfItsLoss() {
        Operation write = script.write("1", 1, 11);
        script.assertFlags(Property.READ_YOUR_WRITES_LEVEL, write, script.readAt("read-your-writes", "", 0, 1));

        script.as("b");
        script.write("2", 2, 12);
        script.ending(Outcome.FAILED).record(Kind.READ, "/r", call -> call.error(Operation.LOST_WRITE).zxid(10));
        script.readAt("read-your-writes", "", 0, 1);
        assertThat(Property.READ_YOUR_WRITES_LEVEL.check(script.history()).findings()).hasSize(1);
    }

    @Test
    void lossIsCaughtEvenBehindAHigherZxid() {
        Operation lost = script.write("1", 1, 11);
        script.as("b");
        script.write("2", 1, NEXT_EPOCH);

        script.as("a").assertFlags(Property.READ_YOUR_WRITES_LEVEL, lost,
                script.readAt("read-your-writes", "2", 1, NEXT_EPOCH));
    }

    @Test
    void eventualReadAndDurableWriteMustLast() {
        Operation durable = script.record(Kind.WRITE, "/r",
                call -> call.value("1").version(1).zxid(11).level(Operation.DURABLE));
        Operation seen = script.readAt("eventual", "1", 1, 11);
        script.readAt("eventual", "", 0, 1);
        script.assertHolds(Property.EVENTUAL_LEVEL);
        script.assertHolds(Property.DURABLE_WRITES);

        Operation proof = script.write("2", 1, NEXT_EPOCH);
        script.assertFlags(Property.EVENTUAL_LEVEL, seen, proof);
        script.assertFlags(Property.DURABLE_WRITES, durable, proof);
        Operation invented = script.readAt("eventual", "3", 2, NEXT_EPOCH + 1);
        script.assertFlags(Property.EVENTUAL_LEVEL, invented, invented);
    }

    private Operation exists(int version, long zxid) {
        return script.record(Kind.EXISTS, "/i/x", call -> call.version(version).zxid(zxid).level("monotonic"));
    }
}
