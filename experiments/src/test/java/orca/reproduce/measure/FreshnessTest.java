package orca.reproduce.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import orca.examples.Retwis.Post;
import orca.reproduce.model.Metrics;
import org.junit.jupiter.api.Test;

class FreshnessTest {
    private static final List<String> ANN = List.of("ann");

    private final Freshness freshness = new Freshness();

    @Test
    void readIsOldUntilAnotherHasShownWhatItMisses() {
        freshness.acknowledged("ann", 2);
        end(freshness.begin(ANN), 1);
        end(freshness.begin(ANN), 1);
        end(freshness.begin(ANN), 2);
        end(freshness.begin(ANN), 1);

        assertThat(freshness.counts()).isEqualTo(Map.of(Metrics.OLD, 2.0, Metrics.LATEST, 1.0, Metrics.WENT_BACK, 1.0));
    }

    @Test
    void whatOverlapsAReadOrIsAnotherAuthorsIsNotHeldAgainstIt() {
        freshness.acknowledged("bob", 9);
        Freshness.Before slow = freshness.begin(ANN);
        freshness.acknowledged("ann", 2);
        end(freshness.begin(ANN), 2);
        end(slow, 1);

        assertThat(freshness.counts()).containsEntry(Metrics.LATEST, 2.0);
    }

    @Test
    void timelineMissesAPostUnlessItDroppedOffAFullPage() {
        List<Post> full = LongStream.of(9, 7, 6, 5, 4).mapToObj(time -> new Post("ann", time, "")).toList();

        assertThat(LongStream.rangeClosed(1, 10).filter(time -> Users.misses(full, time))).containsExactly(8L, 10L);
        assertThat(Users.misses(full.subList(0, 4), 1)).isTrue();
    }

    private void end(Freshness.Before before, long shown) {
        freshness.end(before, Map.of("ann", shown), time -> time > shown);
    }
}
