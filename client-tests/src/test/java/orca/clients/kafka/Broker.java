package orca.clients.kafka;

import static orca.clients.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import orca.faults.ensemble.ExitHook;

/** One Kafka broker in ZooKeeper mode, in a process of its own, on a loopback port of its choice. */
final class Broker implements AutoCloseable {
    private static final Pattern REGISTERED = Pattern.compile("Registered broker 1 .* PLAINTEXT://([\\d.]+:\\d+)");

    private final Path log;
    private final Process process;
    private final ExitHook exitHook;

    Broker(Path directory, String zooKeeper) throws IOException {
        log = directory.resolve("broker.log");
        Path settings = Files.writeString(directory.resolve("server.properties"), """
                broker.id=1
                listeners=PLAINTEXT://127.0.0.1:0
                log.dirs=%s
                log.cleaner.enable=false
                auto.create.topics.enable=false
                zookeeper.connect=%s
                zookeeper.session.timeout.ms=30000
                """.formatted(directory.resolve("topics"), zooKeeper));
        process = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-Xmx384m",
                "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path"),
                "kafka.Kafka", settings.toString()).redirectErrorStream(true).redirectOutput(log.toFile()).start();
        exitHook = new ExitHook(() -> process.destroyForcibly().onExit().join());
    }

    String awaitAddress() throws IOException {
        eventually().until(() -> !process.isAlive() || log().contains("[KafkaServer id=1] started"));
        assertThat(process.isAlive()).as(log()).isTrue();
        return registrations().get(0);
    }

    /** The address that it gave each time it registered: once per ZooKeeper session. */
    List<String> registrations() throws IOException {
        return REGISTERED.matcher(log()).results().map(match -> match.group(1)).toList();
    }

    String log() throws IOException {
        return Files.readString(log);
    }

    @Override
    public void close() {
        exitHook.close();
    }
}
