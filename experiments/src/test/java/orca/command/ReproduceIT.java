package orca.command;

import static orca.reproduce.model.Subject.CAD;
import static orca.reproduce.model.Subject.ORCA;
import static orca.reproduce.model.Subject.STRONG;
import static orca.reproduce.model.Subject.WEAK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.LongStream;
import orca.examples.Retwis;
import orca.examples.Retwis.Post;
import orca.faults.ensemble.Ensemble;
import orca.load.Sessions;
import orca.reproduce.model.Cell;
import orca.reproduce.model.Metrics;
import orca.reproduce.model.Profile;
import orca.reproduce.model.Results;
import orca.reproduce.model.Setting;
import orca.reproduce.model.State;
import orca.reproduce.model.Subject;
import orca.reproduce.paper.Experiments;
import orca.reproduce.report.Experiment;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReproduceIT {
    /** The first sequence of this seed delays followers for 800 ms, which even a busy machine does not outlast. */
    private static final String METHOD = "--seed 10 --fsync-delay 5 --link-delay 1000";

    @TempDir
    private Path directory;

    /** Each experiment runs on a system or two: the others would add ensembles, and run no further code. */
    @Test
    void tinyRunMeasuresEveryExperiment() throws Exception {
        finish("--profiles latency --systems strong figure6 table2 figures7-8 figure9 figure10a figure10b figure12 "
                + "table4");
        finish("--profiles machine --systems orca table3 force-sync");
        finish("--profiles machine --systems weak,linearizable table3 dacian");

        JsonNode report = new ObjectMapper().readTree(out("report.json").toFile());
        assertThat(report.findValuesAsText("experiment"))
                .hasSameElementsAs(Experiments.ALL.stream().map(Experiment::name).toList());
        assertThat(out("report.html")).content().contains("Table 3: failure sequences");
        assertThat(out("results.csv")).content().contains("\nmachine,orca,beside-stock,A,10,1,ops_per_second,");
        assertLatencyWasAdded(results(Profile.LATENCY));
        assertOnlyWeakWentBack(results(Profile.MACHINE));
    }

    @Test
    void ensembleIsKeptFrozenBetweenItsRuns() throws Exception {
        try (Job job = reproduce("figure9 --profiles machine --systems strong,orca --runs 2")) {
            Set<Long> servers = new HashSet<>();
            await().atMost(Duration.ofMinutes(2)).pollInterval(Duration.ofMillis(50)).until(() -> {
                job.children().stream().filter(ReproduceIT::isServer).forEach(server -> servers.add(server.pid()));
                return job.out().contains("Report: ");
            });

            assertThat(job.awaitExit()).as(job.err()).isZero();
            assertThat(servers).as("two ensembles of three, for four turns").hasSize(6);
        }
        assertNothingIsLeft();
        assertThat(results(Profile.MACHINE).runs(Cell.spread(STRONG, "C", 10))).isEqualTo(2);
    }

    @Test
    void controlCLeavesNothingAndTheSameCommandResumes() throws Exception {
        String options = "force-sync --systems 3.4.14-nosync --profiles latency";
        try (Job job = reproduce(options)) {
            job.awaitOutput("Step 2 of 2: 3.4.14-nosync, power-cut, profile latency, run 1; about .* left");
            List<ProcessHandle> servers = await().atMost(Duration.ofMinutes(1)).until(() -> job.children().stream()
                    .filter(ReproduceIT::isServer).toList(), started -> started.size() == 3);
            job.pressControlC();

            assertThat(job.awaitExit()).isEqualTo(130);
            assertThat(servers).noneMatch(ProcessHandle::isAlive);
            assertThat(job.err()).doesNotContain("failed", "Exception");
        }
        assertNothingIsLeft();
        assertThat(out("report.html")).exists();

        assertThat(finish(options)).contains("1 measurement to make, 1 made earlier");
        Results results = results(Profile.LATENCY);
        assertThat(results.runs(new Cell(Subject.STOCK_3_4_NOSYNC, Setting.BESIDE_STOCK, "A", 10))).isOne();
        assertThat(results.of(powerCut(Subject.STOCK_3_4_NOSYNC), Metrics.READ_AND_LOST).sum()).isPositive();
    }

    @Test
    void remoteEnsembleIsCheckedMeasuredAndLeftAsItWas() throws Exception {
        try (var ensemble = Ensemble.builder().config(CAD.contender().config()).start();
                var sessions = Sessions.open(List.of(ensemble.awaitLeader().address()), 1)) {
            ZooKeeper session = sessions.get(0);
            var retwis = new Retwis("");
            retwis.register(session, "ann");
            retwis.follow(session, "ann", "ann");
            List<Post> posts = LongStream.of(12, 11, 10, 9, 8, 7).mapToObj(time -> new Post("ann", time, "é" + time))
                    .toList();
            for (Post post : posts) {
                retwis.post(session, post);
            }

            String hosts = ensemble.connectString();
            try (Job job = reproduce("figure6 figure9 --remote cad=" + hosts + " --remote strong=" + hosts
                    + " --remote orca=" + hosts)) {
                assertThat(job.awaitExit()).as(job.err()).isOne();
                assertThat(job.err()).contains("runs orca, and strong needs strong", "orca needs orca.activeSet=all");
            }

            assertThat(results(Profile.REMOTE).of(Cell.atLeader(CAD, "W", 10), Metrics.THROUGHPUT).sum()).isPositive();
            assertThat(session.getChildren("/", false)).containsExactlyInAnyOrder("zookeeper", "ann");
            assertThat(retwis.timeline(session, "ann")).isEqualTo(posts.subList(0, Retwis.PAGE));
        }
    }

    private static void assertLatencyWasAdded(Results results) {
        Cell nearby = Cell.atLeader(STRONG, "A", 10);
        assertThat(results.of(nearby, Metrics.latency(Metrics.READ, 1)).mean()).as("a round trip").isGreaterThan(2);
        assertThat(results.of(Cell.atLeader(STRONG, "W", 1), Metrics.latency(Metrics.WRITE, 1)).mean())
                .as("two round trips and an fsync").isGreaterThan(2 + 2 + 5);

        Cell sites = new Cell(STRONG, Setting.SITES, "C", 24);
        for (String metric : List.of(Metrics.PEER_ROUND_TRIP, Metrics.median(Metrics.NEAR_FOLLOWERS + Metrics.READ))) {
            assertThat(results.of(sites, metric).mean()).as(metric).isGreaterThan(34.9);
        }
    }

    private static void assertOnlyWeakWentBack(Results results) {
        Function<Subject, Cell> sequences = system -> new Cell(system, Setting.SEQUENCE, "inserts", 1);
        assertThat(results.of(sequences.apply(WEAK), Metrics.NON_MONOTONIC).sum()).isPositive();
        assertThat(results.of(sequences.apply(ORCA), Metrics.NON_MONOTONIC).values()).isEqualTo(Map.of(1, 0.0, 2, 0.0));
        assertThat(results.of(sequences.apply(ORCA), Metrics.DELAYS_WITH_LEASE).sum()).isPositive();

        assertThat(results.of(powerCut(ORCA), Metrics.WRITES).sum()).isPositive();
        assertThat(results.of(powerCut(ORCA), Metrics.READ_AND_LOST).values()).isEqualTo(Map.of(1, 0.0));
    }

    private static boolean isServer(ProcessHandle process) {
        return process.info().commandLine().orElse("").contains("QuorumPeerMain");
    }

    private static Cell powerCut(Subject system) {
        return new Cell(system, Setting.POWER_CUT, "registers", 10);
    }

    /** Returns the progress lines. */
    private String finish(String options) throws IOException, InterruptedException {
        try (Job job = reproduce(options)) {
            assertThat(job.awaitExit()).as(job.err() + job.out()).isZero();
            assertNothingIsLeft();
            return job.err();
        }
    }

    private void assertNothingIsLeft() throws IOException {
        assertThat(Job.scratch(directory)).isEmptyDirectory();
        assertThat(Files.readString(Path.of("/proc/mounts"))).doesNotContain(directory.toString());
    }

    private Job reproduce(String options) throws IOException {
        return Job.orca(directory, ("reproduce --tiny --out out " + METHOD + " " + options).split(" "));
    }

    private Results results(Profile profile) throws IOException {
        return new Results(new ObjectMapper().readValue(out("results.json").toFile(), State.class).readings(), profile);
    }

    private Path out(String name) {
        return directory.resolve("out").resolve(name);
    }
}
