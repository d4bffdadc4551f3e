package orca.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;
import orca.faults.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class DacianIT {

    @Test
    void withDistantSitesOnlyLinearizableGetsPayForTheTripToTheLeader() throws IOException {
        long threadsBefore = ManagementFactory.getThreadMXBean().getTotalStartedThreadCount();

        var run = Invocation.of("dacian --modes strong --delays 40 --clients 3 --warmup 1 --duration 1 --json"
                .split(" "));

        assertThat(run.status()).as(run.err()).isZero();
        Map<String, JsonNode> rows = new HashMap<>();
        Json.MAPPER.readTree(run.out()).get("results").forEach(row -> rows.put(row.get("load").asString(), row));
        assertThat(rows).hasSize(9);
        assertThat(rows.get("eventual_0").get("leaderShare").asDouble()).isGreaterThan(0.95);
        assertThat(rows.get("eventual_100").get("leaderShare").asDouble()).isLessThan(0.8);
        assertThat(rows.get("eventual_0").get("awayMeanMillis").asDouble()).isGreaterThan(2 * 40);
        assertThat(rows.get("eventual_100").get("awayLatencyRatio").asDouble()).isLessThan(0.8);
        assertThat(rows.get("eventual_0").get("throughputRatio").asDouble()).isOne();
        assertThat(rows.get("social_mix").get("gets").asLong()).isPositive();
        assertThat(ManagementFactory.getThreadMXBean().getTotalStartedThreadCount() - threadsBefore)
                .as("a thread for each call would hide the differences between the levels")
                .isLessThan(rows.values().stream().mapToLong(row -> row.get("gets").asLong()).sum());
    }

    @ParameterizedTest
    @CsvSource({
        "--modes=classic, no server knows whether it is current",
        "--delays=-1, --delays must be from 0",
        "--clients=2, --clients must be from 3",
    })
    void badOptionStartsNothing(String option, String message) {
        var run = Invocation.of("dacian", option);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).contains(message).doesNotContain("Measuring");
    }
}
