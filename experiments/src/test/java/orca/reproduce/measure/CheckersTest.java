package orca.reproduce.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import orca.faults.history.Call;
import orca.faults.history.History;
import orca.faults.history.Kind;
import orca.faults.history.Operation;
import orca.faults.history.Outcome;
import orca.reproduce.model.Metrics;
import org.junit.jupiter.api.Test;

class CheckersTest {
    private final List<Operation> operations = new ArrayList<>();
    private final History history = new History(operations);

    @Test
    void listThatOnlyGrowsIsMonotonicAndOneThatShrinksIsNot() {
        list("one", 1, "a");
        list("two", 2, "a", "b");
        assertThat(Sequences.readGoingBack(history)).isEmpty();

        list("three", 1, "a");
        assertThat(Sequences.readGoingBack(history)).isPresent();
    }

    @Test
    void lostItemIsFoundEvenWhenAnotherTookItsPlace() {
        list("one", 2, "a", "b");
        list(Operation.AUDITOR, 3, "a", "c");

        assertThat(Sequences.readGoingBack(history)).isPresent();
    }

    @Test
    void powerCutCountsEachLostWriteOnceAndTellsLagFromLoss() {
        IntStream.rangeClosed(1, 4).forEach(version -> register("writer", Kind.WRITE, version));
        register("reader", Kind.READ, 2);
        register("reader", Kind.READ, 2);
        register("lagging", Kind.READ, 1);
        register(Operation.AUDITOR, Kind.READ, 1);
        register(Operation.AUDITOR, Kind.READ, 1);

        assertThat(Blackout.losses(history)).isEqualTo(Map.of(Metrics.LOST, 3.0, Metrics.READ_AND_LOST, 1.0,
                Metrics.WENT_BACK, 2.0, Metrics.WENT_BACK_BEFORE, 1.0));
    }

    private void list(String client, long zxid, String... items) {
        add(call(client, Kind.LIST).items(List.of(items)).version(items.length).zxid(zxid));
    }

    private void register(String client, Kind kind, int version) {
        add(call(client, kind).value("value " + version).version(version).zxid(version));
    }

    private Call call(String client, Kind kind) {
        return new Call(operations.size(), client, kind, "/path", 2L * operations.size());
    }

    private void add(Call call) {
        operations.add(call.complete(Outcome.OK, 2L * operations.size() + 1));
    }
}
