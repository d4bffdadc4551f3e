package orca.cad;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SettingsTest {

    @Test
    void defaultsAreZooKeepersOwnBehaviour() {
        assertThat(Settings.parse(Map.of())).isEqualTo(
                new Settings(Mode.CLASSIC, Replication.ASYNC, Settings.ALL_VOTERS, 400, 10, List.of(), true));
    }

    @Test
    void valuesIgnoreCaseAndSurroundingSpace() {
        assertThat(Settings.parse(Map.of("orca.mode", " Orca ", "orca.replication", "SYNC\t", "orca.activeSet", " ALL",
                "orca.leaseMs", " 800 ", "orca.flushMs", "0 ", "orca.durablePaths", " /b , /A,/b,")))
                .isEqualTo(new Settings(Mode.ORCA, Replication.SYNC, Settings.ALL_VOTERS, 800, 0, List.of("/A", "/b"),
                        true));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            orca.mode         | fast         | classic, strong, weak, orca, linearizable
            orca.mode         | ''           | classic, strong, weak, orca, linearizable
            orca.replication  | quorum       | async, sync
            orca.activeSet    | 0            | all, or a number of voters from 1 to 255
            orca.leaseMs      | 19           | milliseconds from 20 to 60000
            orca.leaseMs      | 400ms        | milliseconds from 20 to 60000
            orca.leaseMs      | 999999999999 | milliseconds from 20 to 60000
            orca.flushMs      | -1           | milliseconds from 0 to 60000
            orca.durablePaths | ledger       | prefixes that start with /
            orca.durablePaths | /a /b        | comma-separated
            orca.durablePaths | /a;/b        | comma-separated
            orca.durablePaths | /a # money   | comma-separated
            orca.durablePaths | /a//b        | comma-separated
            orca.durablePaths | /a/*         | no wildcards
            """)
    void invalidValueIsRefusedWithItsKeyAndWhatIsAllowed(String key, String value, String allowed) {
        assertThatIllegalArgumentException().isThrownBy(() -> Settings.parse(Map.of(key, value)))
                .withMessageContainingAll(key + "=" + value, allowed);
    }

    @Test
    void unknownKeyIsRefusedWithTheKnownOnes() {
        assertThatIllegalArgumentException().isThrownBy(() -> Settings.parse(Map.of("orca.leasems", "400")))
                .withMessageContainingAll("orca.leasems", "orca.leaseMs", "orca.mode");
    }

    @ParameterizedTest
    @EnumSource(names = {"STRONG", "ORCA", "LINEARIZABLE"})
    void modesThatPromiseDurabilityRefuseToSkipFsync(Mode mode) {
        assertThatIllegalArgumentException().isThrownBy(() -> unsynced(mode))
                .withMessageContainingAll("forceSync=no", mode.key());
    }

    @Test
    void fsyncIsSkippedOnlyIfEveryStarterAsks() {
        assertThat(Settings.settle(List.of(unsynced(Mode.CLASSIC), unsynced(Mode.CLASSIC))).forceSync()).isFalse();
        assertThat(Settings.settle(List.of(unsynced(Mode.CLASSIC), Settings.DEFAULTS))).isEqualTo(Settings.DEFAULTS);
        assertThat(Settings.settle(List.of(unsynced(Mode.CLASSIC), unsynced(Mode.WEAK))).forceSync()).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"/a/, /a, true", "/a/, /a/b, true", "/a/, /ab, false", "/a, /ab, true", "/a/b, /a, false",
        "/, /a, true", "none, /none, false"})
    void durablePathsArePrefixes(String prefix, String path, boolean durable) {
        assertThat(Settings.parse(Map.of("orca.durablePaths", prefix)).isDurablePath(path)).isEqualTo(durable);
    }

    @Property(tries = 200, seed = "1")
    void settingsSurviveTheirTextForm(@ForAll("settings") Settings settings) {
        assertThat(Settings.parse(settings.toMap())).isEqualTo(settings);
    }

    @Property(tries = 200, seed = "1")
    void startersThatAgreeKeepTheirSettings(@ForAll("settings") Settings settings) {
        assertThat(Settings.settle(List.of(settings, settings, settings))).isEqualTo(settings);
    }

    @Property(tries = 200, seed = "1")
    void startersThatDifferRunLinearizableInAnyOrder(@ForAll("settings") Settings one,
            @ForAll("settings") Settings other) {
        Settings settled = Settings.settle(List.of(one, other));

        assertThat(settled).isEqualTo(Settings.settle(List.of(other, one)));
        assertThat(settled.mode()).isEqualTo(one.equals(other) ? one.mode() : Mode.LINEARIZABLE);
        assertThat(settled.leaseMs()).isEqualTo(Math.max(one.leaseMs(), other.leaseMs()));
    }

    @Provide
    Arbitrary<Settings> settings() {
        return Combinators.combine(Arbitraries.of(Mode.class), Arbitraries.of(Replication.class),
                Arbitraries.of(1, 3, Settings.ALL_VOTERS), Arbitraries.integers().between(20, 60_000),
                Arbitraries.integers().between(0, 60_000), Arbitraries.of("/", "/a", "/a/b/", "/c d").list(),
                Arbitraries.just(true)).as(Settings::new);
    }

    private static Settings unsynced(Mode mode) {
        return Settings.parse(Map.of("orca.mode", mode.key(), "forceSync", "no"));
    }
}
