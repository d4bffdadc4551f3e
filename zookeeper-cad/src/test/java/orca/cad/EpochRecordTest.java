package orca.cad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import orca.cad.EpochRecord.Passwords;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class EpochRecordTest {
    private static final EpochRecord FIRST_IN_ORCA = EpochRecord.NONE.next(1, settings(Mode.ORCA), 0);

    @Test
    void onlyIndexesPastTheEndOfTheirEpochAreLost() {
        EpochRecord record = FIRST_IN_ORCA.next(3, settings(Mode.ORCA), Zxids.of(1, 7));

        assertThat(record.lost(Zxids.of(1, 8))).isTrue();
        assertThat(List.of(0L, Zxids.of(1, 0), Zxids.of(1, 7), Zxids.of(2, 0), Zxids.of(3, 8))).noneMatch(record::lost);
    }

    @ParameterizedTest
    @EnumSource(names = "ORCA", mode = EnumSource.Mode.EXCLUDE)
    void otherModesEpochsAreNotChecked(Mode mode) {
        EpochRecord record = EpochRecord.NONE.next(1, settings(mode), 0).next(2, settings(Mode.ORCA), Zxids.of(1, 7));

        assertThat(record.lost(Zxids.of(1, 8))).isFalse();
    }

    @Test
    void endsAreCarriedThroughEpochsOfAnyModeUntilPruned() {
        EpochRecord record = FIRST_IN_ORCA.next(2, Settings.DEFAULTS, Zxids.of(1, 7))
                .next(3, settings(Mode.STRONG), Zxids.of(2, 1));

        assertThat(record.lost(Zxids.of(1, 8))).isTrue();
        assertThat(record.pruned()).isEqualTo(new EpochRecord(3, Mode.STRONG, 400, new TreeMap<>(), Passwords.DERIVED));
    }

    @ParameterizedTest
    @CsvSource({"ORCA, 500", "LINEARIZABLE, 500", "STRONG, 500", "WEAK, 0", "CLASSIC, 0"})
    void nextLeaderWaitsOnlyAfterAnEpochThatReliedOnTime(Mode mode, long waitMs) {
        assertThat(Duration.ofNanos(EpochRecord.NONE.next(1, settings(mode), 0).removalNanos())).hasMillis(waitMs);
    }

    @Test
    void classicWritesARecordOnlyWhereThereIsOneAlready() {
        assertThat(EpochRecord.NONE.needsSuccessor(Settings.DEFAULTS)).isFalse();
        assertThat(EpochRecord.NONE.needsSuccessor(settings(Mode.WEAK))).isTrue();
        assertThat(FIRST_IN_ORCA.needsSuccessor(Settings.DEFAULTS)).isTrue();
    }

    @Test
    void derivedPasswordsEndWithThePruningAndReturnUnderALeaderThatWritesNoRecord() {
        EpochRecord changing = EpochRecord.parse(FIRST_IN_ORCA.withSecretPasswords(true).toText());
        EpochRecord pruned = EpochRecord.parse(changing.pruned().toText());

        assertThat(changing.passwordsAt(Zxids.of(1, 9))).isEqualTo(Passwords.CHANGING);
        assertThat(pruned.passwordsAt(Zxids.of(1, 9))).isEqualTo(Passwords.SECRET);
        assertThat(pruned.passwordsAt(Zxids.of(2, 1))).isEqualTo(Passwords.DERIVED);
    }

    @Test
    void textIsReadableAndMayGainLinesAtItsEnd() {
        EpochRecord record = FIRST_IN_ORCA.next(2, settings(Mode.ORCA), Zxids.of(1, 255));

        assertThat(record.toText()).isEqualTo("epoch=2\nmode=orca\nleaseMs=400\nend=0x1000000ff\n");
        assertThat(EpochRecord.parse(record.toText() + "later=1\n")).isEqualTo(record);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "hello", "epoch=1\nmode=orca\n", "epoch=1\nmode=fast\nleaseMs=400\n",
        "epoch=2\nmode=orca\nleaseMs=400\nend=0xZ\n", "epoch=2\nmode=orca\nleaseMs=400\nend=0x10000",
        "epoch=2\nmode=orca\nleaseMs=400\nend=0x11111111111111111\n"})
    void damagedTextIsRefused(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> EpochRecord.parse(text));
    }

    @Property(tries = 100, seed = "1")
    void recordSurvivesItsTextForm(@ForAll List<Mode> modes, @ForAll @LongRange(max = Zxids.MAX_COUNTER) long counter) {
        EpochRecord record = EpochRecord.NONE;
        for (Mode mode : modes) {
            record = record.next(record.epoch() + 1, settings(mode), Zxids.of(record.epoch(), counter));
        }

        assertThat(EpochRecord.parse(record.toText())).isEqualTo(record);
    }

    private static Settings settings(Mode mode) {
        return Settings.parse(Map.of("orca.mode", mode.key()));
    }
}
