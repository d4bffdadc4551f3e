package orca.reproduce.measure;

import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The states that five servers go through: all alive, four with a random majority alive, and all alive again. */
record Sequence(List<Stage> stages) {
    static final int SERVERS = 5;

    private static final int STAGES_BETWEEN = 4;
    private static final List<Integer> ALL = IntStream.rangeClosed(1, SERVERS).boxed().toList();
    /** One ends within a lease, and the other after its holder has been removed. */
    private static final List<Duration> DELAYS = List.of(Duration.ofMillis(150), Duration.ofMillis(800));

    /**
     * One state.
     *
     * @param alive the ids of the live servers, in the order in which they are read
     * @param delay how long one of them is held up; zero if none is
     * @param ofLeader whether that is the leader, whoever it turns out to be
     */
    record Stage(List<Integer> alive, Duration delay, boolean ofLeader) {}

    /** Every system gets the same sequence for the same seed and number. */
    static Sequence draw(long seed, int number) {
        var random = new Random(new SplittableRandom(new SplittableRandom(seed).nextLong() + number).nextLong());
        var states = new ArrayList<>(List.of(ALL));
        while (states.size() <= STAGES_BETWEEN) {
            List<Integer> alive = ALL.stream().filter(id -> random.nextBoolean()).toList();
            boolean last = states.size() == STAGES_BETWEEN;
            if (alive.size() > SERVERS / 2 && !alive.equals(states.getLast())
                    && !(last && alive.equals(ALL))) {
                states.add(alive);
            }
        }
        states.add(ALL);
        return new Sequence(states.stream().map(alive -> {
            var order = new ArrayList<>(alive);
            Collections.shuffle(order, random);
            return new Stage(order, random.nextBoolean() ? DELAYS.get(random.nextInt(DELAYS.size())) : Duration.ZERO,
                    random.nextInt(alive.size()) == 0);
        }).toList());
    }

    /** As in {@code 12345 245+F800 1245+L150}: who is alive, and whether a follower or the leader is delayed. */
    @Override
    public String toString() {
        return stages.stream().map(stage -> stage.alive.stream().sorted().map(String::valueOf).collect(joining())
                + (stage.delay.isZero() ? "" : (stage.ofLeader ? "+L" : "+F") + stage.delay.toMillis()))
                .collect(joining(" "));
    }
}
