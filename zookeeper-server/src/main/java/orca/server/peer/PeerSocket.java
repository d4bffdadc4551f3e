package orca.server.peer;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.Arrays;
import orca.server.wire.Loop;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.BinaryOutputArchive;
import org.apache.jute.InputArchive;
import org.apache.jute.OutputArchive;
import org.apache.zookeeper.server.quorum.QuorumPacket;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A link to a peer while it is still blocking: for authentication, discovery and synchronization. */
public final class PeerSocket implements Closeable {
    private static final int BUFFER_BYTES = 1 << 16;

    private static final class Input extends BufferedInputStream {
        Input(InputStream in) {
            super(in, BUFFER_BYTES);
        }

        byte[] readAhead() {
            return Arrays.copyOfRange(buf, pos, count);
        }
    }

    private final Socket socket;
    private final Input in;
    private final BufferedOutputStream out;
    private final InputArchive reader;
    private final OutputArchive writer;

    /** Wraps a connected socket that has a channel. */
    public PeerSocket(Socket socket, int timeoutMillis) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(timeoutMillis);
        in = new Input(socket.getInputStream());
        out = new BufferedOutputStream(socket.getOutputStream(), BUFFER_BYTES);
        reader = BinaryInputArchive.getArchive(in);
        writer = BinaryOutputArchive.getArchive(out);
    }

    public Socket socket() {
        return socket;
    }

    public InputStream in() {
        return in;
    }

    public BufferedOutputStream out() {
        return out;
    }

    public InputArchive reader() {
        return reader;
    }

    public OutputArchive writer() {
        return writer;
    }

    public QuorumPacket read() throws IOException {
        QuorumPacket packet = new QuorumPacket();
        reader.readRecord(packet, "packet");
        return packet;
    }

    public QuorumPacket read(int type) throws IOException {
        QuorumPacket packet = read();
        if (packet.getType() != type) {
            throw Packets.unexpected(packet.getType());
        }
        return packet;
    }

    /** Buffers a packet. */
    public void write(int type, long zxid, byte @Nullable [] data) throws IOException {
        writer.writeRecord(new QuorumPacket(type, zxid, data, null), "packet");
    }

    public void send(int type, long zxid, byte @Nullable [] data) throws IOException {
        write(type, zxid, data);
        out.flush();
    }

    /** Moves the link to the main loop, on which this must be called, with whatever was read ahead. */
    void handOver(Loop loop, PeerLink link) {
        Channel channel = new NioSocketChannel(socket.getChannel());
        loop.attach(channel, link);
        loop.main().register(channel).syncUninterruptibly();
        channel.pipeline().fireChannelRead(Unpooled.wrappedBuffer(in.readAhead()));
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(PeerSocket.class).debug("Cannot close {}", socket, e);
        }
    }
}
