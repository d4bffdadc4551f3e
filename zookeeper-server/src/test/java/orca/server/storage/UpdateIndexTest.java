package orca.server.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.txn.DeleteTxn;
import org.junit.jupiter.api.Test;

class UpdateIndexTest {
    private static final List<String> PATHS = IntStream.range(0, 8).mapToObj(number -> "/n" + number)
            .flatMap(top -> Stream.of(top, top + "/n1", top + "/n1/n2")).toList();

    private final Tree tree = new Tree();

    @Property(tries = 30, seed = "1")
    void missingNodeHasBeenMissingSinceItsUpdateIndex(@ForAll long seed) {
        Script script = new Script(seed);
        Tree changing = new Tree();
        Map<String, Long> lastPresent = new HashMap<>();
        for (LogEntry entry : script.next(300)) {
            changing.processTxn(entry.header(), entry.body());
            for (String path : PATHS) {
                if (changing.getNode(path) != null) {
                    lastPresent.put(path, entry.zxid());
                } else {
                    assertThat(changing.updateIndex(path, false)).isGreaterThan(lastPresent.getOrDefault(path, -1L));
                }
            }
        }
    }

    @Test
    void missingNodeWaitsForNeitherCreatesBesideItNorDeletesElsewhere() {
        apply(Script.create(1, "/a", null), Script.create(2, "/b", null), Script.create(3, "/b/gone", null),
                Script.entry(1, 4, OpCode.delete, new DeleteTxn("/b/gone")), Script.create(5, "/b/new", null));

        assertThat(tree.updateIndex("/b/gone", false)).isEqualTo(4);
        assertThat(tree.updateIndex("/a/never", false)).isEqualTo(1);
    }

    private void apply(LogEntry... entries) {
        Stream.of(entries).forEach(entry -> tree.processTxn(entry.header(), entry.body()));
    }
}
