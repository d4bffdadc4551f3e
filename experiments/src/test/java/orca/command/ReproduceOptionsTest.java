package orca.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import orca.reproduce.Request;
import orca.reproduce.model.Profile;
import orca.reproduce.model.Slot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReproduceOptionsTest {
    @TempDir
    private Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', value = {
        "figure11 | EXPERIMENT has no 'figure11'; allowed: figure6, table2",
        "--systems fast | --systems has no 'fast'",
        "--profiles remote | allowed: machine, latency",
        "--quick --tiny | exclude each other",
        "--runs 0 | --runs must be from 1",
        "--fsync-delay -1 | --fsync-delay must be from 0",
        "table3 --profiles latency | nothing to measure",
        "table3 --remote orca=127.0.0.1:2181 | nothing to measure",
        "--remote zk=127.0.0.1:2181 | --remote has no 'zk'",
        "--remote orca=127.0.0.1:port | is not host[:port]",
        "--remote orca=127.0.0.1:2181/app | takes no chroot",
    })
    void mistakeIsExplainedBeforeAnythingIsWritten(String arguments, String explanation) {
        assertRefused(explanation, arguments.split(" "));
        assertThat(directory).isEmptyDirectory();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', value = {
        "report.html | mine | neither an empty directory nor that of an earlier run",
        "results.json | {\"method\": | is damaged",
        "results.json | {} | is damaged",
        "results.json | null | is damaged",
        "results.json | {\"method\": {\"scale\": \"quick\", \"seed\": 7, \"fsyncDelayMillis\": 2, \"linkDelayMicros\": "
                + "250}, \"experiments\": [], \"origins\": [], \"problems\": [], \"readings\": []} "
                + "| holds a run with --quick --seed 7",
    })
    void directoryOfSomethingElseIsLeftAsItIs(String name, String content, String explanation) throws IOException {
        Path file = Files.writeString(directory.resolve(name), content);

        assertRefused(explanation, "table3");
        assertThat(file).hasContent(content);
    }

    @Test
    void experimentsShareCellsAndEverySecondRunGoesBackwards() {
        List<List<Slot>> steps = request("table2 figures7-8 --runs 2 --profiles machine").steps(Set.of());

        assertThat(steps).allMatch(step -> step.size() == 4)
                .map(step -> step.get(0).cell().system() + " " + step.get(0).run())
                .containsExactly("strong 1", "weak 1", "cad 1", "cad 2", "weak 2", "strong 2");
    }

    @Test
    void table3HasFiveHundredSequencesForOrcaAndAHundredForTheOthers() {
        assertThat(request("table3").steps(Set.of()).stream().flatMap(List::stream)
                .collect(Collectors.toMap(slot -> slot.cell().system().toString(), slot -> 1, Integer::sum)))
                .isEqualTo(Map.of("orca", 500, "orca-sync", 500, "weak", 100, "weak-sync", 100, "classic", 100,
                        "strong", 100));
    }

    @Test
    void remoteEnsembleIsMeasuredAloneUnlessAProfileIsNamedToo() {
        String remote = "figure9 --runs 1 --remote strong=127.0.0.1:2181";

        assertThat(request(remote).steps(Set.of())).map(step -> step.get(0).profile()).containsExactly(Profile.REMOTE);
        assertThat(request(remote + " --profiles machine").steps(Set.of())).hasSize(4);
    }

    private void assertRefused(String explanation, String... arguments) {
        Invocation run = Invocation.of(Stream.concat(Stream.of("reproduce", "--out", directory.toString()),
                Stream.of(arguments)).toArray(String[]::new));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(explanation).doesNotContain("Exception");
    }

    private static Request request(String arguments) {
        var parsed = OrcaCommand.commandLine().parseArgs(("reproduce --out unused " + arguments).split(" "));
        return ((ReproduceCommand) parsed.subcommand().commandSpec().userObject()).request();
    }
}
