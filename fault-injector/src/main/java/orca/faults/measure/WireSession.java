package orca.faults.measure;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import orca.faults.ensemble.Server;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.ConnectResponse;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.GetDataRequest;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.proto.SetDataRequest;
import org.apache.zookeeper.proto.SetDataResponse;
import org.apache.zookeeper.proto.SyncRequest;

/**
 * A new session on one blocking socket. The stock client sleeps for up to a second before each reconnect, which would
 * hide how quickly the server recovers; this one fails at once, and leaves retrying to its caller.
 */
final class WireSession implements Closeable {
    private static final int TIMEOUT_MILLIS = 30_000;
    private static final int PASSWORD_BYTES = 16;

    private final Socket socket;
    private final DataInputStream in;
    private int xid;

    WireSession(Server server) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), server.clientPort());
        try {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(TIMEOUT_MILLIS);
            in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            new ConnectResponse().deserialize(
                    exchange(new ConnectRequest(0, 0, TIMEOUT_MILLIS, 0, new byte[PASSWORD_BYTES], false)), "");
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /** Returns once the node is durable. */
    void create(String path) throws IOException {
        call(OpCode.create, new CreateRequest(path, new byte[0], Ids.OPEN_ACL_UNSAFE, 0));
        call(OpCode.sync, new SyncRequest(path));
    }

    Stat write(String path) throws IOException {
        var response = new SetDataResponse();
        response.deserialize(call(OpCode.setData, new SetDataRequest(path, new byte[100], -1)), "");
        return response.getStat();
    }

    Stat read(String path) throws IOException {
        var response = new GetDataResponse();
        response.deserialize(call(OpCode.getData, new GetDataRequest(path, false)), "");
        return response.getStat();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private BinaryInputArchive call(int type, Record request) throws IOException {
        BinaryInputArchive reply = exchange(new RequestHeader(++xid, type), request);
        var header = new ReplyHeader();
        header.deserialize(reply, "");
        if (header.getErr() != Code.OK.intValue()) {
            throw new IOException("The server answered " + Code.get(header.getErr()));
        }
        return reply;
    }

    private BinaryInputArchive exchange(Record... parts) throws IOException {
        var body = new ByteArrayOutputStream();
        for (Record part : parts) {
            part.serialize(BinaryOutputArchive.getArchive(body), "");
        }
        socket.getOutputStream().write(
                ByteBuffer.allocate(Integer.BYTES + body.size()).putInt(body.size()).put(body.toByteArray()).array());
        return BinaryInputArchive.getArchive(new ByteArrayInputStream(in.readNBytes(in.readInt())));
    }
}
