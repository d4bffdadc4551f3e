package orca.server.storage;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Follows every write, fsync, rename and delete of a store, and notes what a crash after each could leave. */
final class WatchedDisk {
    interface Step<T> {
        T run() throws IOException;
    }

    /** A file's content as of its last fsync. */
    private static final class Inode {
        private ByteBuffer synced = ByteBuffer.allocate(0);
    }

    /** A change to a directory that has not been fsynced. Either name may be null. */
    private record Entry(Path removed, Path added, Inode inode) {
        void applyTo(Map<Path, Inode> names) {
            names.remove(removed);
            if (added != null) {
                names.put(added, inode);
            }
        }

        boolean isIn(Path directory) {
            return (added == null ? removed : added).getParent().equals(directory);
        }
    }

    private final Fixture fixture;
    private final Map<Path, Inode> names = new HashMap<>();
    private final Map<Path, Inode> syncedNames = new HashMap<>();
    private final List<Entry> unsynced = new ArrayList<>();
    private final Set<Map<Path, ByteBuffer>> crashes = new LinkedHashSet<>();
    private volatile Step<?> beforeEachStep = () -> null;

    /** What the directories hold now counts as fsynced. */
    WatchedDisk(Fixture fixture) throws IOException {
        this.fixture = fixture;
        fixture.files().forEach((name, content) ->
                names.computeIfAbsent(fixture.root.resolve(name), file -> new Inode()).synced = content);
        syncedNames.putAll(names);
    }

    /** Has the files that are there now be in the page cache only. */
    WatchedDisk withNothingSynced() {
        syncedNames.clear();
        names.forEach((file, inode) -> {
            inode.synced = ByteBuffer.allocate(0);
            unsynced.add(new Entry(null, file, inode));
        });
        return this;
    }

    Store openStore() throws IOException {
        WatchedProvider provider = new WatchedProvider(this);
        return fixture.open(new DataDirs(provider.wrap(fixture.dirs.snapshots()), provider.wrap(fixture.dirs.logs())));
    }

    /** The hook may block, or fail the step. */
    void beforeEachStep(Step<?> hook) {
        beforeEachStep = hook;
    }

    /** What a crash could have left at any time since the last call, that moment and this one included. */
    synchronized List<Map<Path, ByteBuffer>> crashes() throws IOException {
        noteCrashes();
        List<Map<Path, ByteBuffer>> all = List.copyOf(crashes);
        crashes.clear();
        noteCrashes();
        return all;
    }

    <T> T change(Step<T> step) throws IOException {
        beforeEachStep.run();
        synchronized (this) {
            T result = step.run();
            noteCrashes();
            return result;
        }
    }

    FileChannel open(Path path, Set<? extends OpenOption> options) throws IOException {
        return !options.contains(StandardOpenOption.WRITE) ? FileChannel.open(path, options) : change(() -> {
            FileChannel channel = FileChannel.open(path, options);
            if (!names.containsKey(path)) {
                note(new Entry(null, path, new Inode()));
            }
            return channel;
        });
    }

    void delete(Path path) throws IOException {
        change(() -> {
            Files.delete(path);
            return note(new Entry(path, null, null));
        });
    }

    void move(Path from, Path to, CopyOption... options) throws IOException {
        change(() -> {
            Files.move(from, to, options);
            return note(new Entry(from, to, names.get(from)));
        });
    }

    void force(Path path) throws IOException {
        change(() -> {
            if (names.containsKey(path)) {
                names.get(path).synced = ByteBuffer.wrap(Files.readAllBytes(path));
            }
            unsynced.stream().filter(entry -> entry.isIn(path)).forEach(entry -> entry.applyTo(syncedNames));
            return unsynced.removeIf(entry -> entry.isIn(path));
        });
    }

    private boolean note(Entry entry) {
        entry.applyTo(names);
        return unsynced.add(entry);
    }

    /** A killed process leaves everything. A power cut leaves fsynced content, and all, none or one of new names. */
    private void noteCrashes() throws IOException {
        crashes.add(fixture.files());
        crashes.add(syncedContent(names));
        crashes.add(syncedContent(syncedNames));
        for (Entry survivor : unsynced) {
            Map<Path, Inode> some = new HashMap<>(syncedNames);
            survivor.applyTo(some);
            crashes.add(syncedContent(some));
        }
    }

    private Map<Path, ByteBuffer> syncedContent(Map<Path, Inode> of) {
        Map<Path, ByteBuffer> files = new TreeMap<>();
        of.forEach((file, inode) -> files.put(fixture.root.relativize(file), inode.synced));
        return files;
    }
}
