package orca.server.storage;

import static org.awaitility.Awaitility.await;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.jute.BinaryInputArchive;
import org.apache.jute.InputArchive;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.persistence.FilePadding;
import org.apache.zookeeper.server.persistence.FileTxnLog;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.awaitility.core.ConditionFactory;

/** One server's directories, with ways to fill them as ORCA does and as stock ZooKeeper does. */
final class Fixture implements Store.Listener {
    private static final String SNAP_COUNT = "zookeeper.snapCount";

    static {
        FilePadding.setPreallocSize(2048);
        // Thousands of recoveries, each of which would log what it repaired.
        Logger.getLogger("orca.server.storage").setLevel(Level.ERROR);
        Logger.getLogger("org.apache.zookeeper.server").setLevel(Level.FATAL);
    }

    final Path root;
    final FileTxnSnapLog stock;
    final DataDirs dirs;
    final CompletableFuture<IOException> failure = new CompletableFuture<>();

    Fixture(Path root) throws IOException {
        this.root = root;
        stock = new FileTxnSnapLog(root.resolve("logs").toFile(), root.resolve("snapshots").toFile());
        dirs = DataDirs.of(stock);
    }

    static ConditionFactory soon() {
        return await().atMost(Duration.ofSeconds(60)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(1))
                .pollInSameThread();
    }

    /** What a leader with this history would send. */
    static byte[] snapshotOf(Script script) throws IOException {
        Tree tree = new Tree();
        script.entries().forEach(entry -> tree.processTxn(entry.header(), entry.body()));
        var bytes = new ByteArrayOutputStream();
        new TreeImage(tree).writeTo(bytes);
        return bytes.toByteArray();
    }

    static InputArchive archive(byte[] bytes) {
        return BinaryInputArchive.getArchive(new ByteArrayInputStream(bytes));
    }

    static Store add(Store store, List<LogEntry> entries) {
        entries.forEach(store::append);
        store.applyThrough(store.lastZxid());
        return store;
    }

    Store open() throws IOException {
        return open(dirs);
    }

    /** A snapshot is due after every two transactions, but is begun only by {@link Store#committed}. */
    Store open(DataDirs through) throws IOException {
        System.setProperty(SNAP_COUNT, "2");
        try {
            return new Store(stock, through, this);
        } finally {
            System.clearProperty(SNAP_COUNT);
        }
    }

    /** Logs each batch in a file of its own, with a snapshot between two of them. */
    void write(Script script, int... batches) throws IOException {
        Store store = open();
        for (int batch = 0; batch < batches.length; batch++) {
            if (batch > 0) {
                snapshot(store);
            }
            add(store, script.next(batches[batch]));
        }
        store.close();
    }

    void snapshot(Store store) {
        soon().until(() -> {
            store.committed(store.appliedZxid());
            return Files.exists(snapshot(store.appliedZxid()));
        });
    }

    /** Adds one log file by way of upstream's writer. */
    void writeAsStock(List<LogEntry> entries) throws IOException {
        FileTxnLog log = new FileTxnLog(dirs.logs().toFile());
        for (LogEntry entry : entries) {
            log.append(entry.header(), entry.body());
        }
        log.commit();
        log.close();
    }

    Tree load() throws IOException {
        return Recovery.run(dirs).tree();
    }

    Map<String, String> loadAsStock() throws IOException {
        DataTree tree = new DataTree();
        Map<Long, Integer> sessions = new HashMap<>();
        stock.restore(tree, sessions, (header, body) -> { });
        return Script.describe(tree, sessions);
    }

    Path log(long zxid) {
        return dirs.file(DataDirs.LOG, zxid);
    }

    Path snapshot(long zxid) {
        return dirs.file(DataDirs.SNAPSHOT, zxid);
    }

    Map<Path, ByteBuffer> files() throws IOException {
        Map<Path, ByteBuffer> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(root)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(root.relativize(file), ByteBuffer.wrap(Files.readAllBytes(file)));
            }
        }
        return files;
    }

    void restore(Map<Path, ByteBuffer> files) throws IOException {
        for (Path old : files().keySet()) {
            Files.delete(root.resolve(old));
        }
        for (Map.Entry<Path, ByteBuffer> file : files.entrySet()) {
            Files.write(root.resolve(file.getKey()), file.getValue().array());
        }
    }

    static void edit(Path file, Consumer<byte[]> change) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        change.accept(bytes);
        Files.write(file, bytes);
    }

    static void zero(Path file) throws IOException {
        edit(file, bytes -> Arrays.fill(bytes, (byte) 0));
    }

    /** Where each of these records starts in a file that holds just them, and then where the last one ends. */
    static int[] offsets(List<LogEntry> entries) {
        int[] offsets = new int[entries.size() + 1];
        offsets[0] = LogReader.HEADER_BYTES;
        for (int i = 0; i < entries.size(); i++) {
            offsets[i + 1] = offsets[i] + LogReader.PREFIX_BYTES + entries.get(i).bytes().length + 1;
        }
        return offsets;
    }

    @Override
    public void persisted() {}

    @Override
    public void slowFsync() {}

    @Override
    public void failed(IOException cause) {
        failure.complete(cause);
    }
}
