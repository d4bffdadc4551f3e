package orca.compare;

import java.time.Duration;
import java.util.List;
import orca.load.Load;

/**
 * What a comparison runs. Everything but the contenders is the same for every trial.
 *
 * @param warmUp per ensemble, shared among the loads
 * @param duration of each measurement
 */
public record Plan(List<Contender> contenders, List<Load> loads, int servers, int sessions, int records,
        Duration warmUp, Duration duration, int rounds, Jvm jvm) {
    public static final int VALUE_BYTES = 1_000;

    private static final Duration LONGEST_REHEARSAL = Duration.ofSeconds(15);
    private static final int HEAP_BYTES_PER_RECORD = 1_500;

    /** A warm-up of the client, which every trial shares: without it the first contender alone would pay for that. */
    Duration rehearsal() {
        return warmUp.compareTo(LONGEST_REHEARSAL) < 0 ? warmUp : LONGEST_REHEARSAL;
    }

    /** One server that does nothing has little to compile. */
    Duration warmUpOf(Contender contender) {
        return contender.isCeiling() ? rehearsal() : warmUp;
    }

    /** About what so many standard records take of a server's heap. */
    public static long liveMegabytes(int records) {
        return ((long) records * HEAP_BYTES_PER_RECORD) >> 20;
    }

    /** Whether every ensemble is started once and stays up for all rounds, rather than each alone for each round. */
    boolean keepsEnsemblesUp(Machine machine) {
        long processes = contenders.stream().mapToLong(contender -> contender.isCeiling() ? 1 : servers).sum();
        return rounds > 1 && machine.hasRoomFor(processes * jvm.footprintMegabytes(liveMegabytes(records)));
    }

    /** The time under load, without that of starting servers and inserting records. */
    Duration timeUnderLoad(Machine machine) {
        Duration warmUps = contenders.stream().map(this::warmUpOf).reduce(Duration.ZERO, Duration::plus);
        return rehearsal().plus(warmUps.multipliedBy(keepsEnsemblesUp(machine) ? 1 : rounds))
                .plus(duration.multipliedBy((long) rounds * contenders.size() * loads.size()));
    }
}
