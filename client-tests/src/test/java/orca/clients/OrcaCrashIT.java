package orca.clients;

import static orca.clients.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import orca.faults.ensemble.Commands;
import org.apache.curator.framework.state.ConnectionState;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.data.Stat;
import org.junit.jupiter.api.Test;

class OrcaCrashIT extends LeaderCrash {
    OrcaCrashIT() {
        // The tenant's ephemerals outlive its session by this long.
        super("orca", Duration.ofSeconds(15));
    }

    @Override
    void whileCutOff() {
        assertThat(tenant.blindWrite).succeedsWithin(Patience.LIMIT).isEqualTo(Code.OK.intValue());
    }

    @Test
    void blindWriteDiedWithTheLeader() throws Exception {
        assertThat(read(Tenant.NOTES)).isNotEqualTo(Tenant.NOTE);
    }

    @Test
    void tenantThatLostAWriteYieldsBeforeItsRivalLeads() {
        eventually().untilAsserted(() -> assertThat(tenant.leadership).endsWith("rival leads"));

        assertThat(tenant.leadership).containsExactly("tenant leads", "tenant yields", "rival leads");
        assertThat(tenant.states).contains(ConnectionState.LOST);
    }

    @Test
    void tenantThatLostAWriteGetsItsNodeBackInANewSession() throws Exception {
        eventually().untilAsserted(() -> assertThat(inspector.checkExists().forPath(Tenant.NODE)).isNotNull()
                .extracting(Stat::getEphemeralOwner).isNotEqualTo(tenant.firstSession).isEqualTo(tenant.session()));

        assertThat(read(Tenant.NODE)).isEqualTo("here");
    }

    @Test
    void kazooIsServedByEveryServerOnceTheOldLeaderIsBack() {
        Library.KAZOO.skipUnless(Library.KAZOO.isToBeTested());
        crashed.start();
        ensemble.awaitServing();

        assertThat(Commands.run("python3", Library.SOURCES.resolve("python/kazoo_checks.py").toString(),
                ensemble.connectString())).containsPattern("Ran [1-9]\\d* tests");
    }
}
