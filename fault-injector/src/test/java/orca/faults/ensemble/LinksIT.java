package orca.faults.ensemble;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LinksIT {
    @ParameterizedTest
    @EnumSource(names = {"STOCK_3_4", "STOCK_3_9"})
    void isolatedLeaderIsReplacedAndRejoinsOnceHealed(Distribution distribution) {
        try (var ensemble = Ensemble.builder().distribution(distribution).config("tickTime", "200")
                .proxiedLinks().start()) {
            Server deposed = ensemble.awaitLeader();
            List<Server> rest = ensemble.servers().stream().filter(server -> server != deposed).toList();

            ensemble.links().isolate(deposed);
            ensemble.awaitLeader(rest);
            await().atMost(Duration.ofSeconds(30)).until(() -> deposed.role() == Role.NOT_SERVING);
            ensemble.links().heal();
            ensemble.awaitServing();

            assertThat(deposed.role()).isEqualTo(Role.FOLLOWER);
        }
    }
}
