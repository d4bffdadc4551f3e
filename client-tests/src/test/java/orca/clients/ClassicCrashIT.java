package orca.clients;

import static orca.clients.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.curator.framework.state.ConnectionState;
import org.junit.jupiter.api.Test;

class ClassicCrashIT extends LeaderCrash {
    ClassicCrashIT() {
        super("classic", Curators.LONG_SESSION);
    }

    @Override
    void whileCutOff() {
        assertThat(tenant.blindWrite).isNotDone();
    }

    @Test
    void tenantKeepsItsSessionItsNodeAndItsLatch() throws Exception {
        eventually().untilAsserted(() -> assertThat(tenant.leadership).hasSizeGreaterThan(1).endsWith("tenant leads"));

        assertThat(tenant.leadership).doesNotContain("rival leads");
        assertThat(tenant.states).contains(ConnectionState.RECONNECTED).doesNotContain(ConnectionState.LOST);
        assertThat(inspector.checkExists().forPath(Tenant.NODE).getEphemeralOwner()).isEqualTo(tenant.firstSession);
    }
}
