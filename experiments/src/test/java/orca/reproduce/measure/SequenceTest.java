package orca.reproduce.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SequenceTest {
    private static final List<Sequence> DRAWN =
            IntStream.rangeClosed(1, 500).mapToObj(number -> Sequence.draw(1, number)).toList();

    @Test
    void beginsAndEndsWithAllAliveAndChangesAMajorityAtEveryStep() {
        assertThat(DRAWN).allSatisfy(sequence -> {
            List<Set<Integer>> states = sequence.stages().stream().map(stage -> Set.copyOf(stage.alive())).toList();
            assertThat(states).hasSize(6).allMatch(alive -> alive.size() >= 3);
            assertThat(List.of(states.get(0), states.get(5))).containsOnly(Set.of(1, 2, 3, 4, 5));
            assertThat(IntStream.range(1, 6)).noneMatch(step -> states.get(step).equals(states.get(step - 1)));
        });
    }

    @Test
    void seedAndNumberFixTheSequence() {
        assertThat(Sequence.draw(1, 7)).isEqualTo(DRAWN.get(6));
        assertThat(DRAWN).doesNotHaveDuplicates().doesNotContain(Sequence.draw(2, 7));
    }

    @Test
    void leadersAndFollowersAreDelayedWithinALeaseAndBeyondIt() {
        assertThat(DRAWN.toString()).contains("+L150", "+L800", "+F150", "+F800");
    }
}
