package orca.faults.ensemble;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One server of an ensemble. It keeps its ports, data and log across any number of processes. */
public final class Server {
    private static final String MAIN_CLASS = "org.apache.zookeeper.server.quorum.QuorumPeerMain";
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration WORD_TIMEOUT = Duration.ofSeconds(2);
    /** A file from {@link #archiveClasses}, with which ORCA's servers start sooner. */
    private static final @Nullable String CLASS_ARCHIVE = System.getProperty("orca.classArchive");

    private final int id;
    private final int clientPort;
    private final Path directory;
    private final Path root;
    private final @Nullable Class<?> program;
    private final String logLevel;
    private final Map<String, String> config = new LinkedHashMap<>();
    private final List<String> jvmOptions;
    private Distribution distribution;
    private @Nullable Process process;
    private long logStartBytes;
    private boolean paused;
    /** Whether the last process was ended by a caller, and so did not fail. */
    private boolean ended;
    private boolean retired;

    Server(int id, int clientPort, Path directory, Map<String, String> membership, EnsembleBuilder spec) {
        this.id = id;
        this.clientPort = clientPort;
        this.directory = directory;
        root = spec.root;
        program = spec.program;
        logLevel = spec.logLevel;
        jvmOptions = new ArrayList<>(spec.jvmOptions);
        distribution = spec.distributionOf(id);
        config.put("tickTime", "2000");
        config.put("initLimit", "10");
        config.put("syncLimit", "5");
        config.put("maxClientCnxns", "0");
        config.put("4lw.commands.whitelist", "*");
        config.put("dataDir", dataDirectory().toString());
        config.put("clientPortAddress", Ports.HOST);
        config.put("clientPort", String.valueOf(clientPort));
        config.putAll(membership);
        config.putAll(spec.configOf(id));
    }

    public int id() {
        return id;
    }

    public int clientPort() {
        return clientPort;
    }

    /** {@code host:port}: the connect string of this server alone. */
    public String address() {
        return Ports.HOST + ":" + clientPort;
    }

    public Path dataDirectory() {
        return directory.resolve("data");
    }

    /** Standard output and error of every process that this server has been. */
    public Path logFile() {
        return directory.resolve("server.log");
    }

    public synchronized Distribution distribution() {
        return distribution;
    }

    /** Takes effect at the next start. */
    public synchronized Server useDistribution(Distribution next) {
        distribution = next;
        return this;
    }

    /** Sets a {@code zoo.cfg} key from the next start on. */
    public synchronized Server configure(String key, String value) {
        config.put(key, value);
        return this;
    }

    /** Takes effect at the next start. */
    public synchronized Server addJvmOption(String option) {
        jvmOptions.add(option);
        return this;
    }

    /** From the next start on, lets {@link #archiveClasses} work. */
    public void recordClasses() {
        addJvmOption("-XX:+RecordDynamicDumpInfo");
    }

    /** Writes the classes that the process has loaded to a file, for {@code -XX:SharedArchiveFile}. */
    public void archiveClasses(Path archive) {
        Commands.run(Commands.jdkTool("jcmd"), String.valueOf(pid()), "VM.cds", "dynamic_dump", "\"" + archive + "\"");
    }

    /** Starts the process and returns at once; see {@link Ensemble#awaitServing}. */
    public synchronized void start() {
        if (retired || isRunning()) {
            throw new EnsembleException(this + (retired ? " belongs to a closed ensemble" : " is already running"));
        }
        try {
            var launcher = new ProcessBuilder(command());
            writeFiles();
            logStartBytes = logFile().toFile().length();
            process = launcher.redirectErrorStream(true).redirectOutput(Redirect.appendTo(logFile().toFile())).start();
            paused = false;
            ended = false;
        } catch (IOException e) {
            throw new EnsembleException("Cannot start " + this, e);
        }
    }

    /** Sends SIGTERM and waits for the exit. Does nothing to a server that is down. */
    public synchronized void stop() {
        terminate();
        if (!exitsWithin(STOP_TIMEOUT)) {
            kill();
            throw new EnsembleException(this + " ignored SIGTERM for " + STOP_TIMEOUT.toSeconds() + " s; killed it");
        }
    }

    /** Sends SIGKILL and waits for the exit. The page cache survives, so this is not a power cut. */
    public synchronized void kill() {
        sendKill();
        if (process != null) {
            process.onExit().join();
        }
    }

    /** {@link #stop} and {@link #start}. */
    public synchronized void restart() {
        stop();
        start();
    }

    /** Freezes the process with SIGSTOP. Its sockets stay open and its clock runs on. */
    public synchronized void pause() {
        signal("STOP");
        paused = true;
    }

    public synchronized void resume() {
        if (isPaused()) {
            signal("CONT");
        }
        paused = false;
    }

    /** Whether the process exists, paused or not. */
    public synchronized boolean isRunning() {
        return process != null && process.isAlive();
    }

    public synchronized boolean isPaused() {
        return paused && isRunning();
    }

    /** Whether the last process exited without being stopped or killed. */
    public synchronized boolean hasFailed() {
        return process != null && !process.isAlive() && !ended;
    }

    /** The exit status of the last process, once it is gone. */
    public synchronized OptionalInt exitStatus() {
        return process == null || process.isAlive() ? OptionalInt.empty() : OptionalInt.of(process.exitValue());
    }

    public long pid() {
        return running().pid();
    }

    /** User and system time of the running process. */
    public Duration cpuTime() {
        return running().info().totalCpuDuration()
                .orElseThrow(() -> new EnsembleException("The system reports no CPU time for " + this));
    }

    public String fourLetterWord(String word) {
        try {
            return FourLetterWords.send(Ports.HOST, clientPort, word, WORD_TIMEOUT);
        } catch (IOException e) {
            throw new EnsembleException(this + " did not answer " + word, e);
        }
    }

    public Mntr mntr() {
        return Mntr.parse(fourLetterWord("mntr"));
    }

    /** Never throws: a server that does not answer is {@link Role#NOT_SERVING}. */
    public Role role() {
        try {
            return isRunning() && !isPaused() ? mntr().role() : Role.NOT_SERVING;
        } catch (EnsembleException silent) {
            return Role.NOT_SERVING;
        }
    }

    /** What the latest process has logged. */
    public synchronized String log() {
        if (process == null) {
            return "";
        }
        try (var in = Files.newInputStream(logFile())) {
            in.skipNBytes(logStartBytes);
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new EnsembleException("Cannot read the log of " + this, e);
        }
    }

    /** The state of the process and its own account of what went wrong, for an error message. */
    public String diagnosis() {
        OptionalInt status = exitStatus();
        return this + (status.isPresent() ? " exited with status " + status.getAsInt() : " is " + role()) + ":\n"
                + LogExcerpt.of(log());
    }

    @Override
    public String toString() {
        return "server " + id;
    }

    synchronized void terminate() {
        if (isRunning()) {
            resume();
            ended = true;
            running().destroy();
        }
    }

    synchronized void sendKill() {
        if (process != null && process.isAlive()) {
            ended = true;
            process.destroyForcibly();
        }
    }

    /** Forbids further starts, so that a thread that races with the ensemble's close leaves no process behind. */
    synchronized void retire() {
        retired = true;
    }

    synchronized boolean exitsWithin(Duration timeout) {
        try {
            return process == null || process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private synchronized Process running() {
        if (process == null || !process.isAlive()) {
            throw new EnsembleException(this + " is not running");
        }
        return process;
    }

    private void signal(String name) {
        Commands.run("sh", "-c", "kill -" + name + " " + pid());
    }

    private List<String> command() throws IOException {
        var command = new ArrayList<String>();
        command.add(Commands.jdkTool("java"));
        // As zkServer.sh allows them, for Netty.
        command.add("--sun-misc-unsafe-memory-access=allow");
        command.add("--enable-native-access=ALL-UNNAMED");
        command.add("-Dlog4j.configuration=" + directory.resolve("log4j.properties").toUri());
        command.add("-Dzookeeper.admin.enableServer=false");
        command.add("-Dzookeeper.jmx.log4j.disable=true");
        if (CLASS_ARCHIVE != null && distribution == Distribution.ORCA && program == null) {
            command.add("-XX:SharedArchiveFile=" + CLASS_ARCHIVE);
        }
        command.addAll(jvmOptions);
        if (program == null) {
            command.addAll(List.of("-cp", distribution.classPath(root), MAIN_CLASS));
        } else {
            command.addAll(List.of("-cp", System.getProperty("java.class.path"), program.getName()));
        }
        command.add(directory.resolve("zoo.cfg").toString());
        return command;
    }

    private void writeFiles() throws IOException {
        Files.createDirectories(dataDirectory());
        Files.writeString(dataDirectory().resolve("myid"), id + "\n");
        Files.writeString(directory.resolve("log4j.properties"), """
                log4j.rootLogger=%s, console
                log4j.appender.console=org.apache.log4j.ConsoleAppender
                log4j.appender.console.layout=org.apache.log4j.PatternLayout
                log4j.appender.console.layout.ConversionPattern=%%d{ISO8601} %%-5p [%%t] %%c{1} - %%m%%n
                """.formatted(logLevel));
        Files.writeString(directory.resolve("zoo.cfg"), config.entrySet().stream()
                .map(entry -> escape(entry.getKey()) + "=" + escape(entry.getValue()) + "\n")
                .collect(Collectors.joining()));
    }

    /** Unlike {@code Properties.store}, leaves colons alone, so that the file reads like a hand-written one. */
    private static String escape(String text) {
        return text.chars()
                .mapToObj(c -> c < ' ' || c > '~' || c == '\\' ? "\\u%04x".formatted(c) : Character.toString(c))
                .collect(Collectors.joining());
    }
}
