package orca.command;

import static orca.reproduce.model.Subject.CAD;
import static orca.reproduce.model.Subject.STRONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;

class ReproduceLoadsIT extends ReproduceRuns {
    @Test
    void everyLoadRunsWithTheLatencyThatWasAskedFor() throws Exception {
        finish("--profiles latency --systems strong " + String.join(" ", LOADS));

        assertThat(reportedExperiments()).hasSameElementsAs(LOADS);
        assertLatencyWasAdded(results(Profile.LATENCY));
    }

    @Test
    void ensembleIsKeptFrozenBetweenItsRuns() throws Exception {
        try (Job job = reproduce("figure9 --profiles machine --systems strong,orca --runs 2")) {
            Set<Long> servers = new HashSet<>();
            await().atMost(Duration.ofMinutes(2)).pollInterval(Duration.ofMillis(50)).until(() -> {
                job.children().stream().filter(ReproduceRuns::isServer).forEach(server -> servers.add(server.pid()));
                return job.out().contains("Report: ");
            });

            assertThat(job.awaitExit()).as(job.err()).isZero();
            assertThat(servers).as("two ensembles of three, for four turns").hasSize(6);
        }
        assertNothingIsLeft();
        assertThat(results(Profile.MACHINE).runs(Cell.spread(STRONG, "C", 10))).isEqualTo(2);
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
}
