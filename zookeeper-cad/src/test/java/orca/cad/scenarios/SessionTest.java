package orca.cad.scenarios;

import static orca.cad.sim.SimulatedCluster.MOMENT;
import static org.assertj.core.api.Assertions.assertThat;

import orca.cad.Mode;
import orca.cad.sim.Client;
import orca.cad.sim.Server;
import orca.cad.sim.SimulatedCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What one session sees, within a connection and across reconnects. */
class SessionTest {

    @ParameterizedTest
    @EnumSource(Mode.class)
    void pipelinedReadSeesItsSessionsEarlierWritesAndNoLaterOne(Mode mode) {
        var cluster = SimulatedCluster.builder(3, mode).observers(1).start();
        for (Server server : cluster.servers()) {
            Client client = server.connect();
            client.write("/a", "before");
            var read = client.read("/a");
            cluster.await(client.write("/a", "after"));

            assertThat(read).isCompletedWithValue("before");
        }
    }

    @Test
    void sessionThatLostAWriteIsExpiredAndItsNeighbourIsNot() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        Client loser = cluster.leader().connect();
        Client neighbour = cluster.leader().connect();
        cluster.await(neighbour.writeConditionally("/kept", "1"));
        cluster.await(loser.write("/lost", "1"));
        cluster.await(neighbour.read("/kept"));
        cluster.leader().crash();

        Server successor = cluster.awaitLeaderAfter(1);
        loser.connect(successor);
        neighbour.connect(successor);
        cluster.runFor(MOMENT);
        assertThat(loser.wasExpired()).isTrue();
        assertThat(neighbour.isConnected()).isTrue();
    }

    @Test
    void sessionWhoseEarlyWriteSurvivedCarriesOn() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        Client client = cluster.node(2).connect();
        cluster.await(client.write("/a", "1"));
        cluster.leader().crash();

        assertThat(cluster.await(client.connect(cluster.awaitLeaderAfter(1)).read("/a"))).isEqualTo("1");
    }

    @ParameterizedTest
    @CsvSource({"ORCA, true", "WEAK, false"})
    void lossIsStillKnownAfterSeveralRestartsOfAStandaloneServer(Mode mode, boolean expired) {
        var cluster = SimulatedCluster.of(1, mode);
        Client client = cluster.leader().connect();
        cluster.await(client.write("/a", "1"));
        for (int epoch = 1; epoch <= 3; epoch++) {
            cluster.node(1).cutPower();
            cluster.node(1).start();
            cluster.awaitLeaderAfter(epoch);
        }

        client.connect(cluster.leader());
        cluster.runFor(MOMENT);
        assertThat(client.wasExpired()).isEqualTo(expired);
        assertThat(client.isConnected()).isEqualTo(!expired);
    }

    @Test
    void reconnectCompletesOnlyOnceTheSessionsWritesAreDurable() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        cluster.servers().forEach(Server::stallDisk);
        Client client = cluster.leader().connect();
        cluster.await(client.write("/a", "1"));

        var read = client.connect(cluster.node(2)).read("/a");
        cluster.runFor(cluster.leaseTime());
        assertThat(client.isConnected()).isFalse();

        cluster.servers().forEach(Server::repairDisk);
        assertThat(cluster.await(read)).isEqualTo("1");
    }

    @Test
    void headerNamesNoUndurableWriteOfAnotherSession() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        cluster.isolate(1);
        Client writer = cluster.leader().connect();
        Client reader = cluster.leader().connect();

        cluster.await(writer.write("/a", "1"));
        cluster.await(reader.read("/b"));
        assertThat(writer.lastSeenIndex()).isEqualTo(cluster.leader().replica().lastIndex());
        assertThat(reader.lastSeenIndex()).isEqualTo(writer.lastSeenIndex() - 1);
    }

    @Test
    void watchFiresForAChangeWhoseEventWasHeldWhenTheClientLeft() {
        var cluster = SimulatedCluster.of(3, Mode.ORCA);
        Client watcher = cluster.leader().connect();
        cluster.await(watcher.watch("/a"));
        cluster.servers().forEach(Server::stallDisk);
        cluster.await(cluster.leader().write("/a", "1"));

        watcher.connect(cluster.node(2));
        cluster.servers().forEach(Server::repairDisk);
        cluster.runFor(MOMENT);
        assertThat(watcher.events()).containsExactly("/a");
    }
}
