package orca.scenarios.clients;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import orca.faults.ensemble.Server;

/** A session on a bare socket, for requests that no client library would send. */
final class RawSession implements AutoCloseable {
    private final Socket socket;
    private final DataInputStream in;
    private int xid;

    RawSession(Server server) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), server.clientPort());
        socket.setSoTimeout((int) Clients.PATIENCE.toMillis());
        socket.setTcpNoDelay(true);
        in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
        send(ByteBuffer.allocate(44).putInt(0).putLong(0).putInt(30_000).putLong(0).putInt(16).array());
        receive();
    }

    /** Returns the reply's error code. Watch events on the way are skipped. */
    int request(int type, byte[] body) throws IOException {
        send(ByteBuffer.allocate(8 + body.length).putInt(++xid).putInt(type).put(body).array());
        ByteBuffer reply = receive();
        while (reply.getInt(0) == -1) {
            reply = receive();
        }
        assertThat(reply.getInt(0)).as("the reply's xid").isEqualTo(xid);
        return reply.getInt(12);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void send(byte[] frame) throws IOException {
        socket.getOutputStream().write(ByteBuffer.allocate(4 + frame.length).putInt(frame.length).put(frame).array());
    }

    private ByteBuffer receive() throws IOException {
        return ByteBuffer.wrap(in.readNBytes(in.readInt()));
    }
}
