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
import java.util.Optional;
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
 * A session on one blocking socket, for timing and for requests that no client library would send. The stock client
 * sleeps for up to a second before each reconnect, which would hide how quickly the server recovers; this one fails at
 * once, and leaves retrying to its caller.
 */
public final class WireSession implements Closeable {
    private static final int TIMEOUT_MILLIS = 30_000;
    private static final int MAX_SILENCE_MILLIS = 120_000;
    private static final int PASSWORD_BYTES = 16;
    private static final int EVENT_XID = -1;

    private final Socket socket;
    private final DataInputStream in;
    private final ConnectResponse granted = new ConnectResponse();
    private int xid;

    public WireSession(Server server) throws IOException {
        this(server, TIMEOUT_MILLIS);
    }

    public WireSession(Server server, int timeoutMillis) throws IOException {
        this(server, new ConnectRequest(0, 0, timeoutMillis, 0, new byte[PASSWORD_BYTES], false));
    }

    private WireSession(Server server, ConnectRequest request) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), server.clientPort());
        try {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(Math.min(request.getTimeOut(), MAX_SILENCE_MILLIS));
            in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
            send(request);
            granted.deserialize(receive(), "");
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }

    /** Asks for an existing session, and hangs up. Returns its password from now on, or nothing if it is refused. */
    public static Optional<byte[]> resume(Server server, long id, byte[] password) throws IOException {
        try (var session = new WireSession(server, new ConnectRequest(0, 0, TIMEOUT_MILLIS, id, password, false))) {
            return session.id() == 0 ? Optional.empty() : Optional.of(session.password());
        }
    }

    public static byte[] serialize(Record... parts) throws IOException {
        var bytes = new ByteArrayOutputStream();
        for (Record part : parts) {
            part.serialize(BinaryOutputArchive.getArchive(bytes), "");
        }
        return bytes.toByteArray();
    }

    public long id() {
        return granted.getSessionId();
    }

    public byte[] password() {
        return granted.getPasswd();
    }

    public void send(Record... parts) throws IOException {
        send(serialize(parts));
    }

    public void send(byte[] frame) throws IOException {
        socket.getOutputStream().write(
                ByteBuffer.allocate(Integer.BYTES + frame.length).putInt(frame.length).put(frame).array());
    }

    /** Waits for the next reply, passing over watch events. Its body fills the records, unless it is an error. */
    public ReplyHeader reply(Record... body) throws IOException {
        var header = new ReplyHeader();
        BinaryInputArchive frame;
        do {
            frame = receive();
            header.deserialize(frame, "");
        } while (header.getXid() == EVENT_XID);
        for (int i = 0; i < body.length && header.getErr() == Code.OK.intValue(); i++) {
            body[i].deserialize(frame, "");
        }
        return header;
    }

    /** Returns once the node is durable. */
    void create(String path) throws IOException {
        call(OpCode.create, new CreateRequest(path, new byte[0], Ids.OPEN_ACL_UNSAFE, 0));
        call(OpCode.sync, new SyncRequest(path));
    }

    Stat write(String path) throws IOException {
        var response = new SetDataResponse();
        call(OpCode.setData, new SetDataRequest(path, new byte[100], -1), response);
        return response.getStat();
    }

    Stat read(String path) throws IOException {
        var response = new GetDataResponse();
        call(OpCode.getData, new GetDataRequest(path, false), response);
        return response.getStat();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void call(int type, Record request, Record... response) throws IOException {
        send(new RequestHeader(++xid, type), request);
        Code code = Code.get(reply(response).getErr());
        if (code != Code.OK) {
            throw new IOException("The server answered " + code);
        }
    }

    private BinaryInputArchive receive() throws IOException {
        byte[] frame = new byte[in.readInt()];
        in.readFully(frame);
        return BinaryInputArchive.getArchive(new ByteArrayInputStream(frame));
    }
}
