package orca.server.client;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.jute.BinaryInputArchive;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.server.ByteBufferInputStream;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.auth.X509AuthenticationProvider;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Cuts a client's bytes into frames. The first is a connect request, unless it is a four-letter word. */
final class ClientDecoder extends ByteToMessageDecoder {
    private static final Logger LOG = LoggerFactory.getLogger(ClientDecoder.class);
    private static final int MIN_FRAME_BYTES = 2 * Integer.BYTES;

    private final ClientPort port;
    private @Nullable ClientConnection connection;
    private @Nullable ClientService service;
    private boolean finished;

    ClientDecoder(ClientPort port) {
        this.port = port;
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> unused) throws IOException {
        while (!finished && context.channel().isActive() && in.readableBytes() >= Integer.BYTES) {
            int length = in.getInt(in.readerIndex());
            if (connection == null && ServerCnxn.isKnown(length)) {
                finished = port.words().answer(context.channel(), in);
                break;
            }
            if (length < MIN_FRAME_BYTES || length > BinaryInputArchive.maxBuffer) {
                throw new IOException("a request of " + length + " bytes is not between " + MIN_FRAME_BYTES
                        + " and jute.maxbuffer (" + BinaryInputArchive.maxBuffer + ")");
            }
            if (in.readableBytes() < Integer.BYTES + length) {
                return;
            }
            byte[] frame = new byte[length];
            in.skipBytes(Integer.BYTES).readBytes(frame);
            if (connection == null) {
                connect(context.channel(), ByteBuffer.wrap(frame));
            } else {
                connection.receive(ByteBuffer.wrap(frame));
            }
        }
        if (finished) {
            in.skipBytes(in.readableBytes());
        }
    }

    /** The superclass would ask for more bytes here, even from a connection that has been told to wait. */
    @Override
    public void channelReadComplete(ChannelHandlerContext context) {
        discardSomeReadBytes();
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        if (service != null && connection != null && context.channel().isWritable()) {
            service.markDirty(connection);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        if (connection != null) {
            connection.close();
        }
        super.channelInactive(context);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        finished = true;
        if (cause instanceof Error) {
            port.halt(cause);
        } else if (cause instanceof IOException) {
            LOG.debug("The connection from {} broke", context.channel().remoteAddress(), cause);
        } else {
            LOG.warn("Closing the connection from {}: {}", context.channel().remoteAddress(), cause.getMessage());
        }
        var _ = context.close();
    }

    private void connect(Channel channel, ByteBuffer frame) throws IOException {
        ConnectRequest request = new ConnectRequest();
        ByteBufferInputStream.byteBuffer2Record(frame, request);
        boolean acceptsReadOnly = frame.hasRemaining() && frame.get(frame.position()) != 0;
        service = port.service();
        if (service == null || (service.sequencer.isReadOnly() && !acceptsReadOnly)) {
            finished = true;
            var _ = channel.close();
            return;
        }
        connection = new ClientConnection(channel, (InetSocketAddress) channel.remoteAddress(), service, port.login,
                request.getLastZxidSeen());
        connection.setSendsReadOnlyFlag(frame.hasRemaining());
        SslHandler tls = channel.pipeline().get(SslHandler.class);
        if (tls != null) {
            X509AuthenticationProvider.identities(tls.engine().getSession()).forEach(connection::addAuthInfo);
        }
        port.opened(connection);
        connection.connect(request);
    }
}
