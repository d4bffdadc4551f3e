package orca.cad.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import java.util.stream.Stream;
import orca.cad.sim.invariants.BoundedStaleness;
import orca.cad.sim.invariants.DurableIndexIsOnAQuorum;
import orca.cad.sim.invariants.Invariant;
import orca.cad.sim.invariants.LeaseHoldersAreCurrent;
import orca.cad.sim.invariants.MonotonicReads;
import orca.cad.sim.invariants.NoMissedWatch;
import orca.cad.sim.invariants.NothingReadIsLost;
import orca.cad.sim.invariants.OnlyLosersExpire;
import orca.cad.sim.invariants.Violation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The same schedules that the real core passes must fail once a mistake is put in. */
class DefectTest {
    private static final int MAX_SCHEDULES = 5_000;

    static Stream<Arguments> defects() {
        return Stream.of(
                Arguments.of(Defect.LEASE_TIMED_FROM_RECEIPT, LeaseHoldersAreCurrent.class),
                Arguments.of(Defect.STAMP_TIMED_FROM_RECEIPT, BoundedStaleness.class),
                Arguments.of(Defect.REMOVAL_ON_SOCKET_CLOSE, LeaseHoldersAreCurrent.class),
                Arguments.of(Defect.NO_WAIT_BY_NEW_LEADER, LeaseHoldersAreCurrent.class),
                Arguments.of(Defect.ACK_BEFORE_FSYNC, DurableIndexIsOnAQuorum.class),
                Arguments.of(Defect.UNGATED_WATCH_EVENT, NothingReadIsLost.class),
                Arguments.of(Defect.UNGATED_WATCH_EVENT, MonotonicReads.class),
                Arguments.of(Defect.UNCHECKED_RECONNECT, OnlyLosersExpire.class),
                Arguments.of(Defect.WATCHES_RESET_BLINDLY, NoMissedWatch.class));
    }

    @ParameterizedTest
    @MethodSource("defects")
    void defectIsCaught(Defect defect, Class<? extends Invariant> invariant) {
        long seed = LongStream.range(0, MAX_SCHEDULES)
                .filter(candidate -> breaks(new Schedule(candidate).with(defect), invariant))
                .findFirst().orElseThrow(() -> new AssertionError(invariant.getSimpleName() + " misses " + defect));

        System.out.println(invariant.getSimpleName() + " catches " + defect + " at seed " + seed);
        assertThat(breaks(new Schedule(seed), invariant)).as("the same schedule without the defect").isFalse();
    }

    private static boolean breaks(Schedule schedule, Class<? extends Invariant> invariant) {
        try {
            schedule.run();
            return false;
        } catch (Violation violation) {
            return violation.invariant() == invariant;
        }
    }
}
