package orca.server.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import java.util.stream.Stream;
import orca.cad.Mode;
import org.apache.zookeeper.server.quorum.QuorumPeerConfig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigurationTest {
    private static final String SERVERS = """
            server.1=127.0.0.1:2888:3888;2181
            server.2=127.0.0.1:2889:3889:participant;127.0.0.1:2182
            server.3=[::1]:2890:3890:observer
            """;

    private final Properties system = new Properties();
    @TempDir
    Path directory;

    static Stream<Path> samples() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("../conf"))) {
            return files.filter(file -> file.toString().endsWith(".cfg")).toList().stream();
        }
    }

    @ParameterizedTest
    @MethodSource("samples")
    void sampleGivesTheModeInItsNameAndNoWarning(Path sample) {
        Configuration read = Configuration.read(sample, system);

        assertThat(sample).hasFileName("zoo-" + read.settings().mode().key() + ".cfg");
        assertThat(read.warnings()).isEmpty();
    }

    @Test
    void byteOrderMarkLineEndingsAndPastedSpacesChangeNothing() throws IOException {
        Configuration read = read("\uFEFForca.mode = Strong\u00A0\r\n  clientPort:\t2181 \r\n");

        assertThat(read.settings().mode()).isEqualTo(Mode.STRONG);
        assertThat(read.clientAddress()).contains(new Address("0.0.0.0", 2181));
        assertThat(read.warnings()).isEmpty();
    }

    @Test
    void textIsUtf8AndAnyOtherEncodingIsRefusedWhereItMatters() throws IOException {
        String line = "clientPort=2181\ndataDir=/data\norca.durablePaths=/caf\u00E9/\n";
        assertThat(read(line).settings().durablePaths()).containsExactly("/caf\u00E9/");

        Path file = Files.writeString(directory.resolve("other.cfg"), line, ISO_8859_1);
        assertThatIllegalArgumentException().isThrownBy(() -> Configuration.read(file, system))
                .withMessageContaining("orca.durablePaths is not UTF-8");
        Files.writeString(file, line, UTF_16);
        assertThatIllegalArgumentException().isThrownBy(() -> Configuration.read(file, system))
                .withMessageContaining("save it as UTF-8");
        Files.writeString(file, "# caf\u00E9\nclientPort=2181\ndataDir=/data\n", ISO_8859_1);
        assertThat(Configuration.read(file, system).warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"tickTime=2000)", "tickTime=0", "initLimit=10 # ticks", "snapCount=100,000",
        "clientPort=70000", "clientPortAddress=0.0.0.0:2181", "quorum.auth.enableSasl=yes", "peerType=voter",
        "dataDir=\"/var/lib/zookeeper\"", "dataLogDir=/logs # fast disk", "dataDir=${HOME}/zk", "dataDir=",
        "minSessionTimeout=90000", "authProvider.1=com.example.Absent", "metricsProvider.className=Absent",
        "server.1=host", "server.1=host:2888:2888", "server.1=a:2888:3888|b:2888:3888", "server.1=h:2888:3888;99999",
        "server.1=h:2888:3888:voter", "group.1=1,2,3", "weight.1=-1", "orca.mode=fast"})
    void invalidValueIsNamedWithItsKey(String line) {
        assertThatIllegalArgumentException().isThrownBy(() -> read("clientPort=2181\n" + line))
                .withMessageStartingWith("Invalid " + line + "; allowed: ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sslQuorum=true", "enforce.auth.enabled=true", "sessionRequireClientSASLAuth=true",
        "reconfigEnabled=true", "client.portUnification=true", "ssl.crl=true", "audit.enable=true", "electionAlg=0",
        "DigestAuthenticationProvider.digestAlg=SHA3-256", "oraclePath=/oracle", "observerMasterPort=2191",
        "metricsProvider.httpsPort=4443", "superUser.1=root", "sslquorum=TRUE", "standaloneEnabled=false"})
    void unimplementedSecurityOrMembershipKeyStopsTheStartHoweverItIsGiven(String line) {
        assertThatIllegalArgumentException().isThrownBy(() -> read("clientPort=2181\n" + line))
                .withMessageContaining(line);

        system.setProperty("zookeeper." + line.split("=")[0], line.split("=")[1]);
        assertThatIllegalArgumentException().isThrownBy(() -> read("clientPort=2181")).withMessageContaining(line);
    }

    @ParameterizedTest
    @CsvSource({"ssl.clientauth=need, ssl.clientAuth?", "secureclientport=2281, secureClientPort?",
        "zookeeper.orca.mode=orca, orca.mode?", "zookeeper.sslQuorum=true, sslQuorum=true", "server1=h:1:2, server1",
        "server.one=h:1:2, server.one", "quorum.auth.enable=true, quorum.auth.enable", "datalogdir=/l, dataLogDir?",
        "ORCA.MODE=orca, allowed: orca.mode"})
    void misspeltVitalKeyStopsTheStart(String line, String named) {
        assertThatIllegalArgumentException().isThrownBy(() -> read("clientPort=2181\n" + line))
                .withMessageContaining(named);
    }

    @ParameterizedTest
    @ValueSource(strings = {"strong", "orca", "linearizable"})
    void readOnlyModeIsRefusedWhereItWouldBreakAPromise(String mode) {
        system.setProperty("readonlymode.enabled", "true");

        assertThatIllegalArgumentException().isThrownBy(() -> read("clientPort=2181\norca.mode=" + mode))
                .withMessageContainingAll("readonlymode.enabled", "orca.mode=" + mode, "only with classic and weak");
    }

    @Test
    void keysThatAskForNothingPassInSilence() throws IOException {
        system.setProperty("zookeeper.log.dir", "/logs");

        assertThat(read("""
                clientPort=2181
                sslQuorum=False
                reconfigEnabled=false
                standaloneEnabled=true
                admin.enableServer=false
                authProvider.1=org.apache.zookeeper.server.auth.SASLAuthenticationProvider
                """).warnings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"localSessionsEnabled=true, Ignoring the key localSessionsEnabled", "ticktime=1, mean tickTime?",
        "zookeeper.forceSync=no, mean forceSync?", "forceSync=false, still syncs", "skipACL=true, still checked",
        "leaderServes=NO, still serves", "ssl.quorum.protocol=TLSv1.2, Ignoring", "clientPort=2182, more than once"})
    void keyThatDoesNothingGetsOneWarning(String line, String warning) throws IOException {
        Configuration read = read("clientPort=2181\n" + line);

        assertThat(read.warnings()).singleElement().asString().contains(warning);
        assertThat(read.settings().forceSync()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"2 ", "\uFEFF2\r\n", "\n 2\n", "02"})
    void ownServerLineGivesTheClientAddress(String myid) throws Exception {
        Files.writeString(directory.resolve("myid"), myid);
        QuorumPeerConfig upstream = new QuorumPeerConfig();

        upstream.parse(write("initLimit=10\nsyncLimit=5\n" + SERVERS).toString());

        assertThat(upstream.getServerId()).isEqualTo(2);
        assertThat(upstream.getServers()).containsOnlyKeys(1L, 2L, 3L);
        assertThat(upstream.getClientPortAddress().getHostString()).isEqualTo("127.0.0.1");
        assertThat(upstream.getClientPortAddress().getPort()).isEqualTo(2182);
    }

    @Test
    void dynamicFileGivesTheMembershipInTheTextOfLaterReleases() throws IOException {
        Files.writeString(directory.resolve("myid"), "1");
        Path dynamic = Files.writeString(directory.resolve("zoo.cfg.dynamic.100000000"),
                SERVERS + "group.1=1:2\nweight.2=3");

        Configuration read = read("standaloneEnabled=false\ndynamicConfigFile=" + dynamic);

        assertThat(read.clientAddress()).contains(new Address("0.0.0.0", 2181));
        assertThat(read.membership().text()).isEqualTo("""
                server.1=127.0.0.1:2888:3888:participant;0.0.0.0:2181
                server.2=127.0.0.1:2889:3889:participant;127.0.0.1:2182
                server.3=[::1]:2890:3890:observer
                group.1=1:2
                weight.1=1
                weight.2=3
                version=0""");
    }

    @Test
    void dynamicFileThatGivesNoMembershipNeverMeansStandalone() throws IOException {
        Path dynamic = directory.resolve("zoo.cfg.dynamic");
        String config = "clientPort=2181\ndynamicConfigFile=" + dynamic;
        assertThatIllegalArgumentException().isThrownBy(() -> read(config)).withMessage(dynamic + " is missing");

        Files.writeString(dynamic, "");
        assertThatIllegalArgumentException().isThrownBy(() -> read(config)).withMessageContaining("server.N lines");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', value = {"4 | | one of [1, 2, 3]", "one | | holds \"one\"", "3 | | Neither clientPort",
        "1 | clientPort=2999 | own line, 2181", "2 | clientPortAddress=127.0.0.2 | own line, 127.0.0.1",
        "1 | server.4=127.0.0.1:2888:3999 | server.1 and server.4", "1 | server.4=h:2888 | Invalid server.4",
        "1 | group.1=1:3 | each of the voters [1, 2]", "1 | dynamicConfigFile=other | keep one"})
    void contradictoryMembershipIsRefused(String myid, String line, String message) throws IOException {
        Files.writeString(directory.resolve("myid"), myid);

        assertThatIllegalArgumentException().isThrownBy(() -> read(SERVERS + (line == null ? "" : line)))
                .withMessageContaining(message);
    }

    @Test
    void oneServerLineRunsStandaloneOnItsClientPortWithoutMyid() throws IOException {
        Configuration read = read("server.1=localhost:2888:3888;2181");

        assertThat(read.membership().text()).isEmpty();
        assertThat(read.upstreamKeys()).containsEntry("clientPort", "2181").doesNotContainKey("server.1");
    }

    @Test
    void withStandaloneDisabledTheOneServerLineMustBeItsOwn() throws IOException {
        String config = "standaloneEnabled=false\nserver.1=localhost:2888:3888;2181";
        Files.writeString(directory.resolve("myid"), "1");
        assertThat(read(config).membership().isEnsemble()).isFalse();

        Files.writeString(directory.resolve("myid"), "2");
        assertThatIllegalArgumentException().isThrownBy(() -> read(config)).withMessageContaining("one of [1]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"orca.secretPasswords=yes", "orca.secretPasswords=false\norca.mode=orca"})
    void passwordSettingThatWouldNotHoldIsRefused(String lines) {
        assertThatIllegalArgumentException().isThrownBy(() -> read("clientPort=2181\n" + lines))
                .withMessageStartingWith("Invalid orca.secretPasswords=");
    }

    @Test
    void minimumSessionTimeoutNeedsNoMaximum() throws Exception {
        QuorumPeerConfig upstream = new QuorumPeerConfig();

        upstream.parse(write("clientPort=2181\ntickTime=2000\nminSessionTimeout=6000").toString());

        assertThat(upstream.getMaxSessionTimeout()).isEqualTo(40_000);
    }

    @Test
    void securePortWithoutAUsableKeyStoreStopsTheStart() throws IOException {
        Path junk = Files.writeString(directory.resolve("keys.p12"), "junk");

        assertThatIllegalArgumentException().isThrownBy(() -> read("secureClientPort=2281"))
                .withMessage("secureClientPort needs ssl.keyStore.location");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> read("secureClientPort=2281\nssl.keyStore.location=" + junk))
                .withMessageStartingWith("Cannot use ssl.keyStore.location=" + junk);
    }

    @Test
    void prometheusIsOffUnlessItsClassIsNamed() throws IOException {
        assertThat(read("clientPort=2181\nmetricsProvider.httpPort=7001").metrics()).isEmpty();
        assertThat(read("clientPort=2181\nmetricsProvider.className="
                + "org.apache.zookeeper.metrics.prometheus.PrometheusMetricsProvider").metrics())
                .contains(new MetricsSettings(new Address("0.0.0.0", 7000), true));
    }

    private Configuration read(String lines) throws IOException {
        return Configuration.read(write(lines), system);
    }

    private Path write(String lines) throws IOException {
        return Files.writeString(directory.resolve("zoo.cfg"),
                lines.contains("dataDir=") ? lines : lines + "\ndataDir=" + directory + "\n");
    }
}
