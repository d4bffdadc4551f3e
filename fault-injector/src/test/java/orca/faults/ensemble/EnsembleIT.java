package orca.faults.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EnsembleIT {
    @Test
    void mixedEnsembleReplacesAKilledLeaderAndLeavesNothingBehind() {
        Ensemble ensemble = Ensemble.builder().distribution(Distribution.STOCK_3_4)
                .distribution(1, Distribution.STOCK_3_9).observers(1).config("tickTime", "500").start();
        try (ensemble) {
            assertThat(ensemble.server(4).role()).isEqualTo(Role.OBSERVER);
            assertThat(ensemble.server(1).mntr().text("zk_version").orElseThrow()).startsWith("3.9.6");
            Server first = ensemble.awaitLeader();
            assertThat(first.cpuTime()).isPositive();

            first.kill();

            assertThat(ensemble.awaitLeader()).isNotSameAs(first);
        }
        assertThat(ensemble.servers()).noneMatch(Server::isRunning);
        assertThat(ensemble.directory()).doesNotExist();
    }

    @Test
    void pausedServerAnswersOnlyOnceResumed() {
        try (var ensemble = Ensemble.builder().distribution(Distribution.STOCK_3_9).voters(1).start()) {
            Server server = ensemble.server(1);
            server.pause();
            assertThatThrownBy(server::mntr).hasMessageContaining("did not answer");
            server.resume();
            assertThat(server.role()).isEqualTo(Role.STANDALONE);
        }
    }

    @Test
    void failedStartReportsTheServersOwnError() {
        var builder = Ensemble.builder().distribution(Distribution.STOCK_3_4).voters(1).config("tickTime", "soon");

        assertThatThrownBy(builder::start).hasMessageContaining("server 1 exited").hasMessageContaining("soon");
    }

    @Test
    void directoryIsRefusedWhileInUseAndForAnotherSize(@TempDir Path directory) {
        try (var first = Ensemble.builder().directory(directory).build()) {
            assertThatThrownBy(Ensemble.builder().directory(first.directory())::build).hasMessageContaining("in use");
        }
        assertThatThrownBy(Ensemble.builder().directory(directory).voters(5)::build)
                .hasMessageContaining("3 voters, not 5");
    }

    @Test
    void preferredPortOfAStoppedServerIsNotGivenAway() {
        try (var first = Ensemble.builder().build();
                var second = Ensemble.builder().clientPortsFrom(first.server(1).clientPort()).build()) {
            List<Integer> taken = first.servers().stream().map(Server::clientPort).toList();
            assertThat(second.servers()).extracting(Server::clientPort).doesNotContainAnyElementsOf(taken);
        }
    }
}
