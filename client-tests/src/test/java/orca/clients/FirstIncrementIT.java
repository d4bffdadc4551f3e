package orca.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import orca.faults.ensemble.Ensemble;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.recipes.atomic.AtomicValue;
import org.apache.curator.framework.recipes.atomic.DistributedAtomicLong;
import org.apache.curator.retry.RetryNTimes;
import org.junit.jupiter.api.Test;

/** Curator makes a missing counter with a plain create, which {@code orca} mode acknowledges from memory. */
class FirstIncrementIT {
    @Test
    void firstIncrementIsProvisionalOutsideTheDurablePaths() throws Exception {
        try (var ensemble = Ensemble.builder().voters(1).config("orca.mode", "orca")
                        .config("orca.flushMs", "60000").config("orca.durablePaths", "/durable").start();
                var clients = new Curators(List.of(ensemble.connectString()))) {
            CuratorFramework before = clients.open(0);
            assertThat(increment(before, "/durable")).isEqualTo(1);
            assertThat(increment(before, "/plain")).isEqualTo(1);

            ensemble.killAll();
            before.close();
            ensemble.startAll();
            ensemble.awaitServing();

            CuratorFramework after = clients.open(0);
            assertThat(increment(after, "/durable")).isEqualTo(2);
            assertThat(increment(after, "/plain")).isEqualTo(1);
        }
    }

    private static long increment(CuratorFramework client, String path) throws Exception {
        AtomicValue<Long> result = new DistributedAtomicLong(client, path, new RetryNTimes(0, 0)).increment();
        assertThat(result.succeeded()).isTrue();
        return result.postValue();
    }
}
