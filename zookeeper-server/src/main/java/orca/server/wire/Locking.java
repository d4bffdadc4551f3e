package orca.server.wire;

import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;

/** Holds the lock on a server's state while the next handler takes an event. */
@ChannelHandler.Sharable
final class Locking extends ChannelInboundHandlerAdapter {
    private final Loop loop;

    Locking(Loop loop) {
        this.loop = loop;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) {
        synchronized (loop) {
            context.fireChannelRead(bytes);
        }
    }

    @Override
    public void channelWritabilityChanged(ChannelHandlerContext context) {
        synchronized (loop) {
            context.fireChannelWritabilityChanged();
        }
    }

    /** A decoder looks at its bytes again when a socket is half closed. */
    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        synchronized (loop) {
            context.fireUserEventTriggered(event);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        synchronized (loop) {
            context.fireChannelInactive();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        synchronized (loop) {
            context.fireExceptionCaught(cause);
        }
    }
}
