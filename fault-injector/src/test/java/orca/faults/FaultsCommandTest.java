package orca.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import orca.faults.history.Kind;
import orca.faults.history.Outcome;
import orca.faults.history.Recorder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultsCommandTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --faults 0 --power-cuts tracked                    | faults must be at least 1, not 0
            --servers 1 --only partition --power-cuts tracked  | can strike 1 server
            --stock 3.5                                        | 3.4.14 or 3.9.6, not 3.5
            --stock 3.4.14 --mode orca                         | use --hold-to
            --set dataLogDir=elsewhere                         | cannot change dataLogDir
            --only flood                                       | flood
            resume nowhere                                     | holds no run
            measure --servers 2                                | 3 servers
            """)
    void badInputIsRefusedByName(String arguments, String complaint) {
        var result = Invocation.of(arguments.split(" "));

        assertThat(result.status()).isEqualTo(2);
        assertThat(result.output()).contains(complaint);
    }

    @Test
    void exitStatusFollowsThePromisesOfTheMode(@TempDir Path round) throws IOException {
        try (var recorder = new Recorder(round.resolve("history.jsonl"))) {
            recorder.end(recorder.begin("writer", Kind.ADD, "/l").value("lost"), Outcome.OK);
            recorder.end(recorder.begin("auditor", Kind.LIST, "/l"), Outcome.OK);
        }

        var lenient = Invocation.of("check", round.toString(), "--hold-to", "orca");
        var strict = Invocation.of("check", round.toString(), "--hold-to", "classic");

        assertThat(lenient.status()).isZero();
        assertThat(lenient.output()).containsPattern("nothing acknowledged is lost +no +1 +1 +observed");
        assertThat(strict.status()).isEqualTo(1);
        assertThat(Files.readString(round.resolve("timeline.html"))).contains("/l/lost");
    }
}
