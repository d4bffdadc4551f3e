package orca.scenarios.operations;

import static orca.faults.measure.WireSession.resume;
import static orca.scenarios.Clients.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import orca.faults.ensemble.Distribution;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.faults.measure.WireSession;
import orca.scenarios.Client;
import orca.scenarios.Clients;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooDefs.Ids;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tries to take sessions over, knowing their ids. */
class SessionPasswordIT {
    private static final String RECORD = "/zookeeper/orca";
    private static final String SECRET_PASSWORDS = "orca.secretPasswords";

    @RegisterExtension
    final Clients clients = new Clients();

    @Test
    void ownerOfAnEphemeralNodeCannotBeImpersonatedOutsideClassic() throws Exception {
        try (var ensemble = Ensemble.builder().voters(2).config("orca.mode", "orca").start()) {
            Client owner = clients.connect(ensemble.server(1).address());
            owner.add("/lock", CreateMode.EPHEMERAL);
            Client thief = clients.connect(ensemble.server(2).address());
            long id = thief.exists("/lock", false).getEphemeralOwner();

            for (Server server : ensemble.servers()) {
                assertThat(resume(server, id, derived(id))).isEmpty();
                assertThat(resume(server, id, thief.getSessionPasswd())).isEmpty();
            }
            assertKeyIsHidden(thief);
            owner.add("/undisturbed");
            assertThat(owner.states()).containsExactly(KeeperState.SyncConnected);

            owner.close();
            ensemble.killAll();
            ensemble.startAll();
            ensemble.awaitServing();
            assertThat(resume(ensemble.server(2), id, derived(id))).isEmpty();
            assertThat(resume(ensemble.server(2), id, owner.getSessionPasswd())).contains(owner.getSessionPasswd());
        }
    }

    @Test
    void classicHasOnlyUnguessableIdsUntilItsSessionsAreHandedSecretPasswords() throws Exception {
        try (var ensemble = Ensemble.builder().voters(1).config("tickTime", "250").start();
                var neighbour = new WireSession(ensemble.server(1)); var owner = new WireSession(ensemble.server(1))) {
            Server server = ensemble.server(1);
            long id = owner.id();
            assertThat(id).isNotCloseTo(neighbour.id(), within(1L << 20));
            assertThat(resume(server, id, derived(id))).contains(owner.password());

            restart(ensemble, "true");
            byte[] secret = resume(server, id, owner.password()).orElseThrow();
            assertThat(secret).isNotEqualTo(owner.password());
            patiently().until(() -> resume(server, id, derived(id)).isEmpty());
            assertThat(resume(server, id, secret)).contains(secret);

            restart(ensemble, "false");
            assertThat(resume(server, id, secret)).contains(derived(id));

            server.stop();
            server.useDistribution(Distribution.STOCK_3_4).start();
            ensemble.awaitServing();
            assertThat(resume(server, id, derived(id))).isPresent();
            assertKeyIsHidden(clients.connect(server.address()));
        }
    }

    @Test
    void stockServerKeepsSecretPasswordsOutOrIsKeptOutByThem() throws Exception {
        try (var ensemble = Ensemble.builder().config(SECRET_PASSWORDS, "true")
                .distribution(1, Distribution.STOCK_3_4).build()) {
            Server stock = ensemble.server(1);
            Server leader = ensemble.server(3);
            List.of(stock, leader).forEach(Server::start);
            ensemble.awaitServing();
            try (var session = new WireSession(leader)) {
                assertThat(resume(stock, session.id(), session.password())).isPresent();
            }

            ensemble.stopAll();
            List.of(ensemble.server(2), leader).forEach(Server::start);
            ensemble.awaitServing();
            stock.start();
            patiently().until(() -> leader.log().contains("It is stock ZooKeeper"));
        }
    }

    @Test
    void followerThatIsBehindDoesNotMistakeANewPasswordForAWrongOne() throws Exception {
        try (var ensemble = Ensemble.builder().proxiedLinks().config("orca.mode", "orca").config("orca.leaseMs", "4000")
                .config("syncLimit", "60").start()) {
            new WireSession(ensemble.server(1)).close();
            ensemble.stopAll();
            ensemble.servers().forEach(server -> server.configure("orca.mode", "classic").start());
            ensemble.awaitServing();
            // The leader waits out the old leases before it records that passwords are derived again.
            Server behind = ensemble.followers().get(0);
            ensemble.links().partition(List.of(behind));

            try (var owner = new WireSession(ensemble.awaitLeader())) {
                var resumed = new FutureTask<>(() -> resume(behind, owner.id(), owner.password()));
                new Thread(resumed, "resuming client").start();
                patiently().until(() -> resumed.isDone() || behind.mntr().number("zk_orca_barriers").orElseThrow() > 0);
                ensemble.links().heal();

                assertThat(resumed.get()).contains(owner.password());
            }
        }
    }

    private static void restart(Ensemble ensemble, String secretPasswords) {
        ensemble.server(1).configure(SECRET_PASSWORDS, secretPasswords).restart();
        ensemble.awaitServing();
    }

    private static void assertKeyIsHidden(Client client) throws Exception {
        assertThat(client.getACL(RECORD, null)).extracting(acl -> acl.getId().getId())
                .containsExactly("anyone", "sessions:x");
        assertThatThrownBy(() -> client.setACL(RECORD, Ids.OPEN_ACL_UNSAFE, -1))
                .isInstanceOf(KeeperException.NoAuthException.class);
    }

    /** What anyone can work out from a session's id. */
    private static byte[] derived(long id) {
        byte[] password = new byte[16];
        new Random(id ^ 0xB3415C00L).nextBytes(password);
        return password;
    }
}
