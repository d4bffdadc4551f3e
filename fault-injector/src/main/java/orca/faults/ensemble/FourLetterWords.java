package orca.faults.ensemble;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;

/** ZooKeeper's plain-text administration commands, against any server. */
public final class FourLetterWords {
    private static final int MAX_REPLY_BYTES = 16 << 20;

    private FourLetterWords() {}

    /** Sends one word and returns the whole reply. The timeout bounds the connect, and each wait for data. */
    public static String send(String host, int port, String word, Duration timeout) throws IOException {
        int timeoutMillis = Math.toIntExact(timeout.toMillis());
        try (var socket = new Socket()) {
            socket.connect(new InetSocketAddress(host, port), timeoutMillis);
            socket.setSoTimeout(timeoutMillis);
            socket.getOutputStream().write(word.getBytes(UTF_8));
            return new String(socket.getInputStream().readNBytes(MAX_REPLY_BYTES), UTF_8);
        }
    }

    public static Mntr mntr(String host, int port, Duration timeout) throws IOException {
        return Mntr.parse(send(host, port, "mntr", timeout));
    }
}
