package orca.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import orca.faults.measure.WireSession;
import orca.load.Sessions;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.data.Stat;
import org.apache.zookeeper.proto.ConnectResponse;
import org.apache.zookeeper.proto.CreateResponse;
import org.apache.zookeeper.proto.GetDataResponse;
import org.apache.zookeeper.proto.ReplyHeader;
import org.apache.zookeeper.proto.SetDataResponse;
import org.apache.zookeeper.proto.SyncResponse;

/**
 * The ceiling: a server that keeps nothing, and answers each call of the YCSB loads with a reply made in advance. One
 * thread reads a socket once and writes it once, so what it reaches is about what the client and the machine allow.
 */
public final class CannedServer {
    private static final int BUFFER_BYTES = 256 << 10;
    private static final int BACKLOG = 1_000;
    private static final int XID = 4;
    private static final int TYPE = 8;
    private static final int MNTR = UTF_8.encode("mntr").getInt();

    private final byte[] greeting = frame(new ConnectResponse(0, Sessions.TIMEOUT_MILLIS, 1, new byte[16], false));
    private final byte[] refusal = frame(new ReplyHeader(0, 0, Code.UNIMPLEMENTED.intValue()));
    private final Map<Integer, byte[]> replies;
    private final ByteBuffer output = ByteBuffer.allocateDirect(BUFFER_BYTES);

    private CannedServer() throws IOException {
        var header = new ReplyHeader();
        replies = Map.of(
                OpCode.getData, frame(header, new GetDataResponse(new byte[Plan.VALUE_BYTES], new Stat())),
                OpCode.setData, frame(header, new SetDataResponse(new Stat())),
                OpCode.create, frame(header, new CreateResponse("/canned")),
                OpCode.sync, frame(header, new SyncResponse("/")),
                OpCode.delete, frame(header),
                OpCode.ping, frame(header),
                OpCode.closeSession, frame(header));
    }

    /** Takes the path of a {@code zoo.cfg}, for its {@code clientPort}. Listens on loopback. */
    public static void main(String[] arguments) throws IOException {
        var config = new Properties();
        config.load(new StringReader(Files.readString(Path.of(arguments[0]))));
        new CannedServer().serve(Integer.parseInt(config.getProperty("clientPort")));
    }

    private static byte[] frame(Record... parts) throws IOException {
        byte[] body = WireSession.serialize(parts);
        return ByteBuffer.allocate(Integer.BYTES + body.length).putInt(body.length).put(body).array();
    }

    private void serve(int port) throws IOException {
        try (var selector = Selector.open(); var listener = ServerSocketChannel.open()) {
            listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), BACKLOG)
                    .configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
            while (true) {
                selector.select();
                for (SelectionKey key : selector.selectedKeys()) {
                    if (key.attachment() instanceof Connection connection) {
                        connection.serveOrClose();
                    } else {
                        SocketChannel socket = listener.accept().setOption(StandardSocketOptions.TCP_NODELAY, true);
                        socket.configureBlocking(false)
                                .register(selector, SelectionKey.OP_READ, new Connection(socket));
                    }
                }
                selector.selectedKeys().clear();
            }
        }
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private final class Connection {
        private final SocketChannel socket;
        private final ByteBuffer input = ByteBuffer.allocateDirect(BUFFER_BYTES / 4);
        private boolean greeted;

        Connection(SocketChannel socket) {
            this.socket = socket;
        }

        void serveOrClose() throws IOException {
            boolean open;
            try {
                open = socket.read(input) >= 0 && answer();
            } catch (IOException reset) {
                open = false;
            }
            if (!open) {
                socket.close();
            }
        }

        /** Returns whether the connection goes on. */
        private boolean answer() throws IOException {
            output.clear();
            input.flip();
            while (input.remaining() >= Integer.BYTES) {
                int start = input.position();
                int length = input.getInt(start);
                if (length == MNTR) {
                    socket.write(UTF_8.encode("zk_server_state\tstandalone\n"));
                }
                if (length < TYPE || length > input.capacity() - Integer.BYTES) {
                    return false;
                }
                if (input.remaining() < Integer.BYTES + length) {
                    break;
                }
                if (greeted) {
                    reply(input.getInt(start + XID), replies.getOrDefault(input.getInt(start + TYPE), refusal));
                } else {
                    output.put(greeting);
                    greeted = true;
                }
                input.position(start + Integer.BYTES + length);
            }
            input.compact();
            flush();
            return true;
        }

        private void reply(int xid, byte[] canned) throws IOException {
            if (output.remaining() < canned.length) {
                flush();
            }
            int start = output.position();
            output.put(canned).putInt(start + XID, xid);
        }

        /** The only client is the load, which always reads, so a full socket soon has room. */
        private void flush() throws IOException {
            output.flip();
            while (output.hasRemaining()) {
                if (socket.write(output) == 0) {
                    Thread.yield();
                }
            }
            output.clear();
        }
    }
}
