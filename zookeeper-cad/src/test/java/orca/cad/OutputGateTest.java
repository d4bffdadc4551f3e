package orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OutputGateTest {
    private final ScriptedLearner learner = new ScriptedLearner(Mode.ORCA);
    private final OutputGate<String> gate = new OutputGate<>(learner.replica, 0);

    @BeforeEach
    void applyTwentyOfWhichTenAreDurable() {
        learner.propose(20, 10, Level.MEMORY);
    }

    @Test
    void messagesLeaveInOrderOnceWhatTheyRevealIsDurable() {
        assertThat(gate.add(read("fresh", 15, 20))).isTrue();
        assertThat(gate.add(read("old", 5, 20))).isFalse();
        learner.propose(20, 14, Level.MEMORY);
        assertThat(gate.release()).isNull();
        assertThat(gate.heldBytes()).isEqualTo("freshold".length());

        learner.propose(20, 15, Level.MEMORY);
        assertThat(Arrays.asList(gate.release(), gate.release(), gate.release())).containsExactly("fresh", "old", null);
        assertThat(gate.heldBytes()).isZero();
        assertThat(gate.isEmpty()).isTrue();
    }

    @Test
    void heldMessagesAskTheLeaderOnce() {
        gate.add(read("one", 15, 20));
        gate.add(read("other", 12, 20));
        learner.replica.endTurn(0);
        learner.replica.endTurn(1);

        assertThat(learner.sent).containsExactly(new ToLeader.Ack(10, 20, 15, 0));
    }

    @Test
    void headerStopsAtTheDurableIndex() {
        assertThat(headerOf(gate, read("old", 5, 20))).isEqualTo(10);
    }

    @Test
    void headerDoesNotPassAWatchEventThatIsStillQueued() {
        gate.add(read("reply", 15, 16));
        gate.add(read("event", 18, 18));
        learner.propose(20, 20, Level.MEMORY);

        assertThat(gate.release()).isEqualTo("reply");
        assertThat(gate.headerIndex()).isEqualTo(16);
    }

    @Test
    void headerCarriesAnEarlyWriteFromItsAcknowledgementOnAndNoSooner() {
        gate.add(read("before", 5, 17));
        gate.add(new OutputGate.Item<>("write", 1, Level.MEMORY, 18, 18, true));
        gate.add(read("after", 5, 20));

        assertThat(Stream.generate(() -> gate.release() + " " + gate.headerIndex()).limit(3))
                .containsExactly("before 10", "write 18", "after 18");
    }

    @Test
    void headerIsNeverBelowWhatTheClientPresented() {
        assertThat(headerOf(new OutputGate<>(learner.replica, 13), read("old", 5, 20))).isEqualTo(13);
    }

    @Test
    void weakHeaderIsWhatWasApplied() {
        var weak = new OutputGate<String>(new ScriptedLearner(Mode.WEAK).replica, 0);

        assertThat(headerOf(weak, new OutputGate.Item<>("read", 1, Level.MEMORY, 5, 10, false))).isEqualTo(10);
    }

    private static OutputGate.Item<String> read(String message, long reveals, long appliedIndex) {
        return new OutputGate.Item<>(message, message.length(), Level.DURABLE, reveals, appliedIndex, false);
    }

    private static long headerOf(OutputGate<String> through, OutputGate.Item<String> item) {
        through.add(item);
        assertThat(through.release()).isEqualTo(item.message());
        return through.headerIndex();
    }
}
