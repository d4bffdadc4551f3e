package orca.scenarios.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import orca.faults.measure.WireSession;
import orca.scenarios.Client;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.CheckVersionRequest;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.proto.SetDataRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Requests that leave stock ZooKeeper 3.4.14 with a log that it cannot load, or without memory. */
@Timeout(300)
class RequestIT {
    private static final int MAX_REQUEST_BYTES = 0xfffff;
    private static final int SESSION_MILLIS = 600_000;

    private final Ensemble ensemble = Checks.patientEnsemble("classic").voters(1)
            .jvmOptions(List.of("-Xmx48m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")).start();
    private final Server server = ensemble.server(1);

    @AfterEach
    void stop() {
        ensemble.close();
    }

    @Test
    void checkOutsideAMultiIsAnErrorToThatClient() throws Exception {
        try (var session = new WireSession(server, SESSION_MILLIS)) {
            session.send(new RequestHeader(1, OpCode.check), new CheckVersionRequest("/", -1));

            assertThat(session.reply().getErr()).isEqualTo(Code.UNIMPLEMENTED.intValue());
        }
        assertServesAndLoadsAgain();
    }

    @Test
    void multiThatWouldOutgrowALogRecordIsRefusedWhole() throws Exception {
        // An operation takes 51 bytes besides its data.
        byte[] data = new byte[MAX_REQUEST_BYTES / 1000 - 51];
        List<Op> creates = Collections.nCopies(1000,
                Op.create("/n", data, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_SEQUENTIAL));
        try (var client = Client.connect(server)) {
            assertThatThrownBy(() -> client.multi(creates)).isInstanceOf(KeeperException.BadArgumentsException.class);
        }
        assertServesAndLoadsAgain();
    }

    @Test
    void clientThatNeverReadsHoldsUpOnlyItself() throws Exception {
        int reads = 1000;
        int writes = 100;
        byte[] value = new byte[Load.MEGABYTE];
        try (var other = Client.connect(server); var session = new WireSession(server, SESSION_MILLIS)) {
            other.create("/big", value, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
            AtomicInteger sent = new AtomicInteger();
            var sender = new FutureTask<>(() -> {
                while (sent.incrementAndGet() <= reads) {
                    session.send(new RequestHeader(sent.get(), OpCode.getData), new GetDataRequest("/big", false));
                }
                for (; sent.get() <= reads + writes; sent.incrementAndGet()) {
                    session.send(new RequestHeader(sent.get(), OpCode.setData), new SetDataRequest("/big", value, -1));
                }
                return true;
            });
            new Thread(sender, "pipelining client").start();
            Checks.awaitStandstill(sent::get);

            assertThat(sender).isNotDone();
            other.add("/other");
            assertThat(other.getData("/big", false, null)).hasSize(value.length);

            for (int xid = 1; xid <= reads + writes; xid++) {
                assertThat(session.reply()).extracting(ReplyHeader::getXid, ReplyHeader::getErr)
                        .containsExactly(xid, Code.OK.intValue());
            }
        }
    }

    private void assertServesAndLoadsAgain() throws Exception {
        try (var client = Client.connect(server)) {
            client.add("/after");
        }
        server.kill();
        server.start();
        assertThat(Checks.identicalReplicas(ensemble)).containsOnlyKeys("/zookeeper", "/after");
    }
}
