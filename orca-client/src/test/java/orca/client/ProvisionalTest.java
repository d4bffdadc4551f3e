package orca.client;

import static org.assertj.core.api.Assertions.assertThat;

import orca.cad.EpochRecord;
import orca.cad.Zxids;
import org.junit.jupiter.api.Test;

class ProvisionalTest {
    private static final long WRITE = Zxids.of(1, 10);

    private final Provisional provisional = new Provisional();

    @Test
    void writeAtTheEndOfItsEpochSurvived() {
        provisional.acknowledged(WRITE);
        provisional.entered(2, endingAt(WRITE));

        assertThat(provisional.failure()).isNull();
        assertThat(provisional.last()).isZero();
    }

    @Test
    void writeBeyondItIsLostUntilThatIsAcceptedHoweverFarTheNextEpochGets() {
        provisional.acknowledged(WRITE);
        provisional.durable(Zxids.of(2, 99));
        provisional.entered(2, endingAt(WRITE - 1));
        provisional.entered(3, EpochRecord.NONE);

        assertThat(provisional.failure()).hasMessageContaining("lost in a failover");
        assertThat(provisional.failure().survivedThrough()).isEqualTo(WRITE - 1);
        provisional.acceptLoss();
        assertThat(provisional.failure()).isNull();
    }

    @Test
    void acknowledgementThatArrivesAfterTheFailoverIsJudgedToo() {
        provisional.entered(2, endingAt(WRITE - 1));
        provisional.acknowledged(WRITE);

        assertThat(provisional.failure()).isNotNull();
    }

    @Test
    void withoutAnEndOnlyWhatWasSeenToBeDurableIsVouchedFor() {
        provisional.acknowledged(WRITE);
        provisional.durable(WRITE - 3);
        provisional.entered(2, EpochRecord.NONE);

        assertThat(provisional.failure()).hasMessageContaining("no longer knows");
        assertThat(provisional.failure().survivedThrough()).isEqualTo(WRITE - 3);
    }

    @Test
    void durableWriteNeedsNoEnd() {
        provisional.acknowledged(WRITE);
        provisional.durable(WRITE);
        provisional.entered(2, EpochRecord.NONE);

        assertThat(provisional.failure()).isNull();
    }

    private static EpochRecord endingAt(long end) {
        return EpochRecord.parse("epoch=2\nmode=orca\nleaseMs=400\nend=" + Zxids.hex(end) + "\n");
    }
}
