package orca.faults.check;

import static orca.faults.check.Property.IDENTICAL_REPLICAS;

import java.util.List;
import orca.faults.history.Kind;
import org.junit.jupiter.api.Test;

class ReplicasTest {
    private final Script script = new Script();

    @Test
    void flagsAReplicaThatDiffers() {
        var first = script.record(Kind.DUMP, "/", call -> call.items(List.of("/a 1", "/b 1")));
        script.record(Kind.DUMP, "/", call -> call.items(List.of("/a 1", "/b 1")));
        var third = script.record(Kind.DUMP, "/", call -> call.items(List.of("/a 1", "/b 2")));
        script.assertFlags(IDENTICAL_REPLICAS, first, third);
    }

    @Test
    void passesTheSameNodesInAnyOrder() {
        script.record(Kind.DUMP, "/", call -> call.items(List.of("/a 1", "/b 1")));
        script.record(Kind.DUMP, "/", call -> call.items(List.of("/b 1", "/a 1")));
        script.assertHolds(IDENTICAL_REPLICAS);
    }
}
