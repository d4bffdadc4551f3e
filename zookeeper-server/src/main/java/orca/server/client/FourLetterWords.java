package orca.server.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelOption;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.apache.zookeeper.Environment;
import org.apache.zookeeper.Version;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.ServerAdapter;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ServerStats;
import org.apache.zookeeper.server.ZooTrace;
import org.apache.zookeeper.server.util.OSMXBean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers ZooKeeper's four-letter commands, off the event loop since some walk the whole tree. They show what is
 * applied, durable or not.
 */
final class FourLetterWords {
    private static final Logger LOG = LoggerFactory.getLogger(FourLetterWords.class);
    /** Where {@code cons} and {@code dump} put a session id. */
    private static final Pattern SESSION_ID = Pattern.compile("(?md)(,sid=|^\t?)0x[0-9a-f]+");

    private final ClientPort port;
    private final ExecutorService worker =
            Executors.newSingleThreadExecutor(new DefaultThreadFactory("orca-commands", true));

    FourLetterWords(ClientPort port) {
        this.port = port;
    }

    /** Answers the command at the start of the buffer and closes the channel, or returns false if it is not whole. */
    boolean answer(Channel channel, ByteBuf in) {
        String word = ServerCnxn.getCommandString(in.getInt(in.readerIndex()));
        boolean takesMask = word.equals("stmk") && ServerCnxn.isEnabled(word);
        if (takesMask && in.readableBytes() < Integer.BYTES + Long.BYTES) {
            return false;
        }
        long mask = takesMask ? in.getLong(in.readerIndex() + Integer.BYTES) : 0;
        // Tools like nc close their sending side before the answer comes.
        channel.config().setOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
        worker.execute(() -> {
            StringWriter text = new StringWriter();
            try {
                write(word, mask, new PrintWriter(text));
            } catch (RuntimeException e) {
                LOG.warn("The command {} failed", word, e);
            }
            var _ = channel.writeAndFlush(Unpooled.copiedBuffer(masked(word, text.getBuffer()), UTF_8))
                    .addListener(ChannelFutureListener.CLOSE);
        });
        return true;
    }

    void close() {
        worker.shutdown();
    }

    /** An id can be enough to take over its session, so it is shown only by a word that the operator has listed. */
    private static CharSequence masked(String word, CharSequence answer) {
        return word.matches("cons|dump") && System.getProperty("zookeeper.4lw.commands.whitelist") == null
                ? SESSION_ID.matcher(answer).replaceAll(id -> id.group(1) + "0x0") : answer;
    }

    private void write(String word, long mask, PrintWriter out) {
        if (!ServerCnxn.isEnabled(word)) {
            out.println(word + " is not executed because it is not in the whitelist.");
            return;
        }
        ClientService service = port.reported();
        switch (word) {
            case "ruok" -> out.print("imok");
            case "isro" -> out.print(service == null ? "null" : service.sequencer.isReadOnly() ? "ro" : "rw");
            case "gtmk" -> out.print(ZooTrace.getTextTraceLevel());
            case "stmk" -> {
                ZooTrace.setTextTraceLevel(mask);
                out.print(mask);
            }
            case "envi" -> {
                out.println("Environment:");
                Environment.list().forEach(entry -> out.println(entry.getKey() + "=" + entry.getValue()));
            }
            default -> {
                if (service == null) {
                    out.println("This ZooKeeper instance is not currently serving requests");
                } else {
                    write(word, service, out);
                }
            }
        }
    }

    private void write(String word, ClientService service, PrintWriter out) {
        ServerAdapter server = service.server;
        DataTree tree = server.getZKDatabase().getDataTree();
        switch (word) {
            case "conf" -> {
                server.dumpConf(out);
                port.configuration().tls().ifPresent(tls -> out.println("secureClientPort=" + tls.address().port()));
                service.policy.own().toMap().forEach((key, value) -> out.println(key + "=" + value));
            }
            case "cons" -> connections(out, false);
            case "crst" -> {
                port.connections().forEach(ServerCnxn::resetStats);
                out.println("Connection stats reset.");
            }
            case "srst" -> {
                server.serverStats().reset();
                server.proposalStats().reset();
                out.println("Server stats reset.");
            }
            case "dump" -> {
                out.println("SessionTracker dump:");
                if (server.getState().matches("leader|standalone")) {
                    port.loop().run(() -> server.dumpSessions(out));
                } else {
                    out.println("Only the leader tracks sessions.");
                }
                out.println("ephemeral nodes dump:");
                server.dumpEphemerals(out);
            }
            case "wchs" -> {
                tree.dumpWatchesSummary(out);
                out.println();
            }
            case "wchc", "wchp" -> {
                tree.dumpWatches(out, word.equals("wchp"));
                out.println();
            }
            case "mntr" -> monitor(service).forEach((key, value) -> out.println("zk_" + key + "\t" + value));
            default -> status(service, word.equals("stat"), out);
        }
    }

    private void status(ClientService service, boolean withClients, PrintWriter out) {
        ServerAdapter server = service.server;
        out.println("Zookeeper version: " + Version.getFullVersion());
        if (service.sequencer.isReadOnly()) {
            out.println("READ-ONLY mode; serving only read-only clients");
        }
        if (withClients) {
            out.println("Clients:");
            connections(out, true);
        }
        out.print(server.serverStats());
        out.println("Node count: " + server.getZKDatabase().getNodeCount());
        if (server.getState().equals("leader")) {
            out.println("Proposal sizes last/min/max: " + server.proposalStats());
        }
    }

    private void connections(PrintWriter out, boolean brief) {
        for (ClientConnection connection : port.connections()) {
            connection.describe(out, brief);
            out.println();
        }
        // Their packets are not counted.
        port.otherSockets().forEach(remote -> out.println(" " + remote + "[0](queued=0,recved=0,sent=0)"));
        out.println();
    }

    Map<String, Object> monitor(ClientService service) {
        ServerStats stats = service.server.serverStats();
        DataTree tree = service.server.getZKDatabase().getDataTree();
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("version", Version.getFullVersion());
        metrics.put("avg_latency", stats.getAvgLatency());
        metrics.put("max_latency", stats.getMaxLatency());
        metrics.put("min_latency", stats.getMinLatency());
        metrics.put("packets_received", stats.getPacketsReceived());
        metrics.put("packets_sent", stats.getPacketsSent());
        metrics.put("num_alive_connections", stats.getNumAliveClientConnections());
        metrics.put("outstanding_requests", stats.getOutstandingRequests());
        metrics.put("server_state", stats.getServerState());
        metrics.put("znode_count", tree.getNodeCount());
        metrics.put("watch_count", tree.getWatchCount());
        metrics.put("ephemerals_count", tree.getEphemeralsCount());
        metrics.put("approximate_data_size", tree.approximateDataSize());
        OSMXBean system = new OSMXBean();
        if (system.getUnix()) {
            metrics.put("open_file_descriptor_count", system.getOpenFileDescriptorCount());
            metrics.put("max_file_descriptor_count", system.getMaxFileDescriptorCount());
        }
        metrics.put("fsync_threshold_exceed_count", stats.getFsyncThresholdExceedCount());
        metrics.putAll(port.loop().call(service.sequencer::metrics));
        return metrics;
    }
}
