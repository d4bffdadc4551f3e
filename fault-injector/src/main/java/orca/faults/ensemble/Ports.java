package orca.faults.ensemble;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Loopback ports that stay ours while a server is down. A TCP port is reserved by holding the UDP port of the same
 * number, which every other ensemble on the machine tries first and the kernel frees however this process ends.
 */
final class Ports implements AutoCloseable {
    static final String HOST = "127.0.0.1";

    /** Below the ephemeral ranges of Linux and macOS, so that no outgoing connection takes a stopped server's port. */
    private static final int FIRST = 11_000;
    private static final int END = 32_000;
    private static final int ATTEMPTS = 1_000;

    private final List<DatagramSocket> reservations = new ArrayList<>();

    static InetSocketAddress address(int port) {
        return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    int reserve(int preferred) {
        return tryReserve(preferred) ? preferred : reserve();
    }

    int reserve() {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            int port = ThreadLocalRandom.current().nextInt(FIRST, END);
            if (tryReserve(port)) {
                return port;
            }
        }
        throw new EnsembleException("No free loopback port between " + FIRST + " and " + END);
    }

    private boolean tryReserve(int port) {
        try (var probe = new ServerSocket()) {
            var reservation = new DatagramSocket(address(port));
            try {
                probe.bind(address(port));
            } catch (IOException taken) {
                reservation.close();
                return false;
            }
            reservations.add(reservation);
            return true;
        } catch (IOException taken) {
            return false;
        }
    }

    @Override
    public void close() {
        reservations.forEach(DatagramSocket::close);
    }
}
