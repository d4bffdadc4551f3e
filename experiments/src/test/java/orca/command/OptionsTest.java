package orca.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import orca.compare.Contender;
import orca.compare.Plan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', value = {
        "stauts | 'stauts'",
        "up --server 3 | Possible solutions: --servers",
        "up --mode fast | allowed: classic, strong, weak, orca, linearizable",
        "up --servers 0 | --servers must be from 1 to 15, not 0",
        "up --port 65535 | --port must be from 1 to 65533",
        "up --set orca.leaseMs=soon | orca.leaseMs=soon; allowed:",
        "up --set orca.lease=1 | Unknown key orca.lease",
        "up --set orca.mode=weak | other than orca.mode",
        "compare --set forceSync=no | not forceSync",
        "compare --modes orca,fast | --modes has no 'fast'; allowed: classic",
        "compare --stock 3.5 | allowed: 3.4.14, 3.4.14-nosync, 3.9.6, 3.9.6-nosync, none",
        "compare --modes none --stock none | nothing to run",
        "compare --workloads E | Unknown workload 'E'",
        "compare --workloads Ax0 | Unknown workload 'Ax0'",
        "compare --workloads , | names no workload",
        "compare --quick --standard | exclude each other",
        "compare --jvm-option Xmx1g | must begin with a dash, unlike 'Xmx1g'",
        "compare --out pom.xml | --out cannot write in pom.xml",
        "compare --duration 0 | --duration must be from 0.1",
        "compare --duration NaN | --duration must be from 0.1",
        "compare --cases watch | --cases has no 'watch'; allowed: all, servers-3,",
        "compare --cases , | names no case",
        "compare --cases all --servers 5 | --cases and --servers exclude each other",
        "compare --warmup 1m | '1m' is not an int",
        "status | Missing required parameter: 'HOSTS'",
        "status 127.0.0.1:port | '127.0.0.1:port' is not host[:port]",
        "status 127.0.0.1:70000 | '127.0.0.1:70000' is not host[:port]",
        "status , | a host is missing",
    })
    void mistakeIsExplainedBeforeAnythingStarts(String arguments, String explanation) {
        Invocation run = Invocation.of(arguments.split(" "));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(explanation).doesNotContain("Exception");
        assertThat(run.out()).isEmpty();
    }

    @Test
    void bareCommandListsTheOthers() {
        assertThat(Invocation.of().err()).contains("up ", "status ", "compare ");
    }

    @Test
    void compareDefaultsToTheStandardLoadOnEverySystem() {
        Plan plan = plan("compare");

        assertThat(plan.contenders()).map(Contender::name).containsExactly("3.4.14", "3.4.14-nosync", "3.9.6",
                "3.9.6-nosync", "classic", "strong", "weak", "orca", "linearizable");
        assertThat(plan.loads()).hasToString("[W, A, B, C, D, F]");
        assertThat(plan).extracting(Plan::servers, Plan::sessions, Plan::records, Plan::warmUp)
                .containsExactly(5, 10, 10_000, Duration.ofSeconds(60));
    }

    @Test
    void optionsOverrideTheQuickPreset() {
        Plan plan = plan("compare", "--servers", "1", "--quick", "--modes", "Weak, weak", "--workloads", "ax100,C",
                "--set", "orca.replication=sync");

        assertThat(plan.contenders()).map(Contender::config)
                .hasToString("[{forceSync=yes}, {orca.mode=weak, orca.replication=sync}]");
        assertThat(plan.loads()).hasToString("[Ax100, C]");
        assertThat(plan).extracting(Plan::servers, Plan::sessions, Plan::warmUp)
                .containsExactly(1, 2, Duration.ofSeconds(15));
    }

    @Test
    void standardTableHasThePipelinedLoadsAndTheCeiling() {
        Plan plan = plan("compare", "--standard", "--jvm-option", "-Xss1m");

        assertThat(plan.contenders()).map(Contender::name).containsExactly("3.4.14", "3.4.14-nosync", "3.9.6",
                "3.9.6-nosync", "orca", "classic", "weak", "linearizable", "ceiling");
        assertThat(plan.loads()).hasToString("[W, A, B, C, D, F, Wx100, Ax100, Cx100]");
        assertThat(plan.rounds()).isEqualTo(3);
        assertThat(plan.jvm().options()).endsWith("-Xss1m");
        assertThat(plan("compare", "--standard", "--no-ceiling").contenders()).doesNotContain(Contender.CEILING);
    }

    private static Plan plan(String... arguments) {
        var parsed = OrcaCommand.commandLine().parseArgs(arguments);
        return ((CompareCommand) parsed.subcommand().commandSpec().userObject()).plan();
    }
}
