package orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ZxidsTest {

    @ParameterizedTest
    @CsvSource({"0x100000005, 0x100000006, true", "0x100000005, 0x300000001, true", "0x200000000, 0x200000001, true",
        "0x100000005, 0x100000005, false", "0x100000005, 0x100000007, false", "0x100000005, 0x200000002, false",
        "0x200000005, 0x100000001, false"})
    void historyHasNoGapsAndEachEpochStartsAtOne(long previous, long next, boolean follows) {
        assertThat(Zxids.follows(previous, next)).isEqualTo(follows);
    }

    @Test
    void counterUsesAllOfItsThirtyTwoBits() {
        long zxid = Zxids.of(7, Zxids.MAX_COUNTER);

        assertThat(List.of(Zxids.epoch(zxid), Zxids.counter(zxid))).containsExactly(7L, Zxids.MAX_COUNTER);
        assertThat(Zxids.hex(zxid)).isEqualTo("0x7ffffffff");
    }
}
