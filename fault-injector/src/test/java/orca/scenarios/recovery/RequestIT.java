package orca.scenarios.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.Server;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.CheckVersionRequest;
import org.apache.zookeeper.proto.ConnectRequest;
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

    private final Ensemble ensemble = Checks.patientEnsemble("classic").voters(1)
            .jvmOptions(List.of("-Xmx48m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1")).start();
    private final Server server = ensemble.server(1);

    @AfterEach
    void stop() {
        ensemble.close();
    }

    @Test
    void checkOutsideAMultiIsAnErrorToThatClient() throws Exception {
        try (var socket = openSession()) {
            send(socket, new RequestHeader(1, OpCode.check), new CheckVersionRequest("/", -1));

            assertThat(receiveReply(socket).getErr()).isEqualTo(Code.UNIMPLEMENTED.intValue());
        }
        assertServesAndLoadsAgain();
    }

    @Test
    void multiThatWouldOutgrowALogRecordIsRefusedWhole() throws Exception {
        // An operation takes 51 bytes besides its data.
        byte[] data = new byte[MAX_REQUEST_BYTES / 1000 - 51];
        List<Op> creates = Collections.nCopies(1000,
                Op.create("/n", data, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_SEQUENTIAL));
        try (var client = new Client(server)) {
            assertThatThrownBy(() -> client.multi(creates)).isInstanceOf(KeeperException.BadArgumentsException.class);
        }
        assertServesAndLoadsAgain();
    }

    @Test
    void clientThatNeverReadsHoldsUpOnlyItself() throws Exception {
        int reads = 1000;
        int writes = 100;
        byte[] value = new byte[Load.MEGABYTE];
        try (var other = new Client(server); var socket = openSession()) {
            other.create("/big", value, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
            AtomicInteger sent = new AtomicInteger();
            var sender = new FutureTask<>(() -> {
                while (sent.incrementAndGet() <= reads) {
                    send(socket, new RequestHeader(sent.get(), OpCode.getData), new GetDataRequest("/big", false));
                }
                for (; sent.get() <= reads + writes; sent.incrementAndGet()) {
                    send(socket, new RequestHeader(sent.get(), OpCode.setData), new SetDataRequest("/big", value, -1));
                }
                return true;
            });
            new Thread(sender, "pipelining client").start();
            Checks.awaitStandstill(sent::get);

            assertThat(sender).isNotDone();
            other.add("/other");
            assertThat(other.getData("/big", false, null)).hasSize(value.length);

            for (int xid = 1; xid <= reads + writes; xid++) {
                assertThat(receiveReply(socket)).extracting(ReplyHeader::getXid, ReplyHeader::getErr)
                        .containsExactly(xid, Code.OK.intValue());
            }
        }
    }

    private void assertServesAndLoadsAgain() throws Exception {
        try (var client = new Client(server)) {
            client.add("/after");
        }
        server.kill();
        server.start();
        assertThat(Checks.identicalReplicas(ensemble)).containsOnlyKeys("/zookeeper", "/after");
    }

    private Socket openSession() throws IOException {
        var socket = new Socket(InetAddress.getLoopbackAddress(), server.clientPort());
        socket.setSoTimeout(120_000);
        send(socket, new ConnectRequest(0, 0, 600_000, 0, new byte[16], false));
        var in = new DataInputStream(socket.getInputStream());
        in.skipNBytes(in.readInt());
        return socket;
    }

    private static void send(Socket socket, Record... parts) throws IOException {
        var body = new ByteArrayOutputStream();
        for (Record part : parts) {
            BinaryOutputArchive.getArchive(body).writeRecord(part, "");
        }
        BinaryOutputArchive.getArchive(socket.getOutputStream()).writeBuffer(body.toByteArray(), "");
    }

    private static ReplyHeader receiveReply(Socket socket) throws IOException {
        var header = new ReplyHeader();
        byte[] frame = BinaryInputArchive.getArchive(socket.getInputStream()).readBuffer("");
        BinaryInputArchive.getArchive(new ByteArrayInputStream(frame)).readRecord(header, "");
        return header;
    }
}
