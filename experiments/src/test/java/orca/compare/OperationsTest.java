package orca.compare;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import orca.compare.PlannedOperation.Kind;
import orca.ycsb.StandardWorkload;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperationsTest {
    private static final int RECORDS = 100;
    private static final int DRAWS = 40_000;

    /** YCSB's generators take no seed. The tolerance is eight standard deviations or more. */
    @ParameterizedTest
    @CsvSource({
        "W, UPDATE, 1", "A, UPDATE, 0.5", "B, UPDATE, 0.05", "C, UPDATE, 0", "D, INSERT, 0.05",
        "F, READ_MODIFY_WRITE, 0.5",
    })
    void workloadHasItsMix(StandardWorkload workload, Kind write, double share) {
        Map<Kind, Long> counts = draw(new Operations(workload, RECORDS)).stream()
                .collect(groupingBy(PlannedOperation::kind, counting()));

        assertThat(counts.keySet()).isSubsetOf(Kind.READ, write);
        assertThat((double) counts.getOrDefault(write, 0L) / DRAWS).isCloseTo(share, within(0.02));
    }

    @Test
    void insertedRecordIsReadOnlyOnceItsInsertIsAnswered() {
        var operations = new Operations(StandardWorkload.D, RECORDS);
        List<String> initialKeys = LongStream.range(0, RECORDS).mapToObj(operations::keyOf).toList();

        List<PlannedOperation> before = draw(operations);
        assertThat(initialKeys).containsAll(keysRead(before));

        before.forEach(operations::answered);
        String newest = operations.keyOf(RECORDS + operations.inserts() - 1L);
        assertThat(keysRead(draw(operations))).contains(newest);
    }

    @Test
    void updateAndInsertCarryTheSameWholeRecord() {
        var operations = new Operations(StandardWorkload.W, RECORDS);

        assertThat(List.of(operations.next(), operations.insertOf(0))).allSatisfy(write -> {
            assertThat(write.values()).containsOnlyKeys("field0");
            assertThat(write.values().get("field0").toArray()).hasSize(1000);
        });
    }

    private static List<PlannedOperation> draw(Operations operations) {
        return Stream.generate(operations::next).limit(DRAWS).toList();
    }

    private static List<String> keysRead(List<PlannedOperation> drawn) {
        return drawn.stream().filter(each -> each.kind() == Kind.READ).map(PlannedOperation::key).distinct().toList();
    }
}
