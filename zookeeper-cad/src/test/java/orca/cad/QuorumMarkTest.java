package orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class QuorumMarkTest {

    @Property(tries = 300, seed = "1")
    void markIsTheHighestValueThatAQuorumEverHeld(@ForAll @Size(5) List<@IntRange(max = 3) Integer> weights,
            @ForAll List<@IntRange(max = 599) Integer> reports) {
        int total = weights.stream().mapToInt(Integer::intValue).sum();
        var quorums = new Quorums(Set.of(0L, 1L, 2L, 3L, 4L),
                ids -> 2 * ids.stream().mapToInt(id -> weights.get(id.intValue())).sum() > total);
        var mark = new QuorumMark(quorums);
        Map<Long, Long> values = new HashMap<>();
        long expected = QuorumMark.NONE;

        for (int report : reports) {
            // Server 5 is an observer, and a value may fall, as it does when a server restarts.
            long server = report % 6;
            mark.report(server, report / 6);
            values.put(server, report / 6L);
            for (long candidate : values.values()) {
                Set<Long> reached = quorums.voters().stream()
                        .filter(id -> values.getOrDefault(id, -1L) >= candidate).collect(Collectors.toSet());
                expected = quorums.test().test(reached) ? Math.max(expected, candidate) : expected;
            }
            assertThat(mark.get()).isEqualTo(expected);
        }
    }
}
