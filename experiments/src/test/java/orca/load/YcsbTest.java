package orca.load;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import orca.load.Ycsb.Kind;
import orca.ycsb.StandardWorkload;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YcsbTest {
    private static final int RECORDS = 100;
    private static final int DRAWS = 40_000;

    /** YCSB's generators take no seed. The tolerance is eight standard deviations or more. */
    @ParameterizedTest
    @CsvSource({
        "W, UPDATE, 1", "A, UPDATE, 0.5", "B, UPDATE, 0.05", "C, UPDATE, 0", "D, INSERT, 0.05",
        "F, READMODIFYWRITE, 0.5",
    })
    void workloadHasItsMix(StandardWorkload workload, Kind write, double share) {
        Map<Kind, Long> counts = Stream.generate(choices(workload)::kind).limit(DRAWS)
                .collect(groupingBy(kind -> kind, counting()));

        assertThat(counts.keySet()).isSubsetOf(Kind.READ, write);
        assertThat((double) counts.getOrDefault(write, 0L) / DRAWS).isCloseTo(share, within(0.02));
    }

    @Test
    void insertedRecordIsReadOnlyOnceItsInsertIsAnswered() {
        Ycsb.Choices choices = choices(StandardWorkload.D);

        int inserted = choices.newRecord();
        assertThat(recordsChosen(choices)).doesNotContain(inserted).allMatch(number -> number < RECORDS);

        choices.inserted(inserted);
        assertThat(recordsChosen(choices)).contains(inserted);
    }

    private static Ycsb.Choices choices(StandardWorkload workload) {
        return new Ycsb(workload, new Records("/ycsb", RECORDS, 10)).choices();
    }

    private static List<Integer> recordsChosen(Ycsb.Choices choices) {
        return Stream.generate(choices::existingRecord).limit(DRAWS).distinct().toList();
    }
}
