package orca.cad;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PolicyTest {

    @ParameterizedTest
    @CsvSource(textBlock = """
            # epoch,      own,          replication, blind,      conditional
            CLASSIC,      CLASSIC,      async,       DURABLE,    DURABLE
            STRONG,       STRONG,       async,       DURABLE,    DURABLE
            LINEARIZABLE, LINEARIZABLE, sync,        DURABLE,    DURABLE
            ORCA,         ORCA,         async,       MEMORY,     DURABLE
            ORCA,         ORCA,         sync,        REPLICATED, DURABLE
            WEAK,         WEAK,         async,       MEMORY,     MEMORY
            WEAK,         WEAK,         sync,        REPLICATED, REPLICATED
            WEAK,         ORCA,         async,       MEMORY,     DURABLE
            ORCA,         WEAK,         async,       MEMORY,     DURABLE
            WEAK,         CLASSIC,      async,       DURABLE,    DURABLE
            ORCA,         STRONG,       async,       DURABLE,    DURABLE
            LINEARIZABLE, WEAK,         async,       DURABLE,    DURABLE
            """)
    void writeWaitsForTheStricterOfEpochAndServer(Mode epoch, Mode own, String replication, Level blind,
            Level conditional) {
        var policy = new Policy(settings(epoch, "orca.replication", replication),
                settings(own, "orca.replication", replication));

        assertThat(policy.writeLevel(true, List.of("/a"))).isEqualTo(blind);
        assertThat(policy.writeLevel(false, List.of("/a"))).isEqualTo(conditional);
    }

    @ParameterizedTest
    @CsvSource({"orca.replication, sync, REPLICATED", "orca.durablePaths, /ledger, DURABLE"})
    void eitherSideCanAskForMore(String key, String value, Level level) {
        Settings plain = settings(Mode.ORCA, "orca.flushMs", "10");
        Settings strict = settings(Mode.ORCA, key, value);

        assertThat(new Policy(plain, strict).writeLevel(true, List.of("/a", "/ledger/b"))).isEqualTo(level);
        assertThat(new Policy(strict, plain).writeLevel(true, List.of("/a", "/ledger/b"))).isEqualTo(level);
    }

    @ParameterizedTest
    @EnumSource(Mode.class)
    void onlyAWeakEpochRevealsWhatIsNotDurable(Mode epoch) {
        var policy = new Policy(settings(epoch, "orca.flushMs", "10"), settings(Mode.WEAK, "orca.flushMs", "10"));

        assertThat(policy.revealLevel()).isEqualTo(epoch == Mode.WEAK ? Level.MEMORY : Level.DURABLE);
    }

    private static Settings settings(Mode mode, String key, String value) {
        return Settings.parse(Map.of("orca.mode", mode.key(), key, value));
    }
}
