package orca.scenarios.operations;

import static orca.scenarios.Clients.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import orca.scenarios.Client;
import orca.scenarios.Clients;
import orca.scenarios.operations.Installation.Result;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ScriptsIT {
    @RegisterExtension
    final SparePorts ports = new SparePorts();
    @RegisterExtension
    final Clients clients = new Clients();
    private final int port = ports.next();
    private final String address = "127.0.0.1:" + port;
    private Installation orca;

    @BeforeEach
    void unpack(@TempDir Path directory) throws IOException {
        orca = new Installation(directory);
    }

    @AfterEach
    void stop() throws IOException {
        orca.close();
    }

    @Test
    void serverStartsRestartsAndStopsWithoutAWarningOrALostWrite() throws Exception {
        configure("orca.mode=weak", "orca.flushMs=60000");
        assertThat(orca.server("start")).isEqualTo(new Result(0, "Starting zookeeper ... STARTED"));
        assertThat(orca.server("status")).isEqualTo(new Result(0, "Mode: standalone"));
        assertThat(orca.server("start").output()).contains("already running");
        ProcessHandle first = orca.process().orElseThrow();
        clients.connect(address).add("/note", "only in memory");

        configure("orca.mode=week");
        assertThat(orca.server("restart").output()).contains("Invalid orca.mode=week");
        assertThat(first.isAlive()).isTrue();
        configure("orca.mode=weak");
        assertThat(orca.server("restart").output()).contains("STOPPED", "STARTED");

        assertThat(orca.process().orElseThrow()).isNotEqualTo(first);
        Result read = orca.run("zkCli.sh", "-server", address, "get", "/note");
        assertThat(read.status()).isZero();
        assertThat(read.output()).contains("only in memory").doesNotContain("WARN");
        assertThat(orca.server("stop")).isEqualTo(new Result(0, "Stopping zookeeper ... STOPPED"));
        assertThat(orca.output()).contains("Stopped, with the log on disk").doesNotContain("WARN", "ERROR");
        assertThat(orca.pidFile()).doesNotExist();
        assertThat(orca.server("status").status()).isEqualTo(1);
    }

    @Test
    void failedStartShowsItsCauseWithoutAStackTrace() throws IOException {
        configure("tickTime=2000)");
        Result invalid = orca.server("start");
        assertThat(invalid.status()).isEqualTo(1);
        assertThat(invalid.output()).contains("FAILED TO START", "Invalid tickTime=2000)").doesNotContain("\tat ");

        configure();
        try (var taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            assertThat(orca.server("start").output())
                    .contains("FAILED TO START", "Cannot listen on", ":" + taken.getLocalPort())
                    .doesNotContain("\tat ");
        }
        assertThat(orca.pidFile()).doesNotExist();
    }

    @Test
    void stopLeavesAloneAnotherProgramThatHasTheOldPid() throws IOException {
        configure();
        Process other = new ProcessBuilder("sleep", "600").start();
        try {
            Files.writeString(orca.pidFile(), other.pid() + "\n");

            assertThat(orca.server("stop").output()).contains("no zookeeper to stop");
            assertThat(other.isAlive()).isTrue();
        } finally {
            other.destroy();
        }
    }

    @Test
    void foregroundServerTakesItsSettingsFromAnotherDirectory() throws Exception {
        configure();
        Path other = Files.createDirectory(orca.home.resolve("other conf"));
        Files.move(orca.home.resolve("conf/zoo.cfg"), other.resolve("first.cfg"));
        Files.writeString(other.resolve("zookeeper-env.sh"), "ZOOCFG=first.cfg\nZOO_LOG4J_PROP=INFO,ROLLINGFILE\n");
        Files.writeString(other.resolve("java.env"), "SERVER_JVMFLAGS='-Dzookeeper.orca.mode=strong -Dany=*'\n");

        Process server = orca.launch("zkServer.sh", "--config", other.toString(), "start-foreground");
        try {
            patiently().until(() -> orca.server("--config", other.toString(), "status").status() == 0);
            assertThat(server.info().arguments().orElseThrow()).contains("-Xmx128m", "-Dany=*",
                    "--sun-misc-unsafe-memory-access=allow");
        } finally {
            server.destroy();
            server.waitFor();
        }
        assertThat(orca.home.resolve("logs/zookeeper.log")).content().contains("effective mode strong");
    }

    @Test
    void jmxListensOnlyWhenAPortIsAskedFor() throws IOException {
        assertThat(orca.server("print-cmd").output()).contains("QuorumPeerMain").doesNotContain("jmxremote");
        orca.environment.put("JMXPORT", "9999");
        orca.environment.put("JMXAUTH", "true");
        assertThat(orca.server("print-cmd").output()).contains("jmxremote.port=9999", "jmxremote.authenticate=true");
        orca.environment.put("JMXDISABLE", "true");
        assertThat(orca.server("print-cmd").output()).doesNotContain("jmxremote");
    }

    @Test
    void versionNeedsNoConfigurationAndStartSaysWhereToPutOne() throws IOException {
        assertThat(orca.server("version").output()).matches("ORCA [0-9.]+, based on .* 3\\.4\\.14");
        assertThat(orca.server("start").output()).contains("conf/zoo.cfg is missing");
        assertThat(orca.server("begin").output()).contains("usage");
    }

    @Test
    void cleanupAndAutopurgeKeepTheNewestSnapshotsAndAllTheData() throws Exception {
        configure("snapCount=10", "preAllocSize=16");
        orca.server("start");
        Client zk = clients.connect(address);
        patiently().until(() -> {
            for (int i = 0; i < 10; i++) {
                zk.add("/" + System.nanoTime());
            }
            return snapshots().size() >= 7;
        });
        List<String> written = zk.getChildren("/", false);
        orca.server("stop");

        assertThat(orca.run("zkCleanup.sh", "-n", "2").output()).contains("Cannot keep 2 snapshots");
        assertThat(orca.run("zkCleanup.sh", "-n", "5").status()).isZero();
        assertThat(snapshots()).hasSize(5);

        configure("autopurge.purgeInterval=1", "autopurge.snapRetainCount=3");
        orca.server("start");
        patiently().until(() -> snapshots().size() == 3);
        orca.server("restart");
        assertThat(clients.connect(address).getChildren("/", false)).hasSameElementsAs(written);
    }

    private List<Path> snapshots() throws IOException {
        try (Stream<Path> files = Files.list(orca.data.resolve("version-2"))) {
            return files.filter(file -> file.getFileName().toString().matches("snapshot\\.[0-9a-f]+")).toList();
        }
    }

    private void configure(String... lines) throws IOException {
        orca.configure("clientPortAddress=127.0.0.1", "clientPort=" + port, String.join("\n", lines));
    }
}
