package orca.faults.ensemble;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;

/**
 * Since 3.5 a server opens an election connection by naming its own address, and the peer may call back on that
 * address rather than the configured one. Naming the proxy instead keeps the call back on the faulty network.
 */
record ElectionGreeting(int callBackPort) implements Tunnel.Greeting {
    @Override
    public InputStream rewrite(InputStream fromCaller) throws IOException {
        var in = new DataInputStream(fromCaller);
        byte[] address = (Ports.HOST + ":" + callBackPort).getBytes(UTF_8);
        ByteBuffer greeting = ByteBuffer.allocate(2 * Long.BYTES + Integer.BYTES + address.length);
        long versionOrId = in.readLong();
        greeting.putLong(versionOrId);
        if (versionOrId < 0) {
            greeting.putLong(in.readLong()).putInt(address.length).put(address);
            in.skipNBytes(in.readInt());
        }
        return new SequenceInputStream(new ByteArrayInputStream(greeting.array(), 0, greeting.position()), fromCaller);
    }
}
