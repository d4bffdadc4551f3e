package orca.faults.machine;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import orca.faults.agent.Agent;
import orca.faults.agent.Controls;
import orca.faults.ensemble.Ensemble;
import orca.faults.ensemble.EnsembleBuilder;
import orca.faults.ensemble.EnsembleException;
import orca.faults.ensemble.ExitHook;
import orca.faults.ensemble.Server;
import org.apache.commons.io.IOUtils;

/**
 * An ensemble, not yet started, in which each server has a disk and a clock that can fail. Closing it, or the JVM's
 * exit, kills the servers and then unmounts their disks. Linux only.
 */
public final class Machines implements AutoCloseable {
    private final Ensemble ensemble;
    private final List<Disk> disks = new ArrayList<>();
    private final List<Controls> controls = new ArrayList<>();
    private final ExitHook exitHook;
    private boolean closed;

    /** The directory must be new or empty. It is kept, with the servers' logs and data. */
    public Machines(EnsembleBuilder builder, Path directory, PowerCuts powerCuts) throws IOException {
        ensemble = builder.directory(directory).build();
        exitHook = new ExitHook(this::shutDown);
        try {
            for (Server server : ensemble.servers()) {
                equip(server, powerCuts);
            }
        } catch (IOException | RuntimeException failure) {
            close();
            throw failure;
        }
    }

    /** Unmounts the disks that a process killed with SIGKILL left in an ensemble's directory. */
    public static void releaseDisks(Path directory) throws IOException {
        try (var servers = Files.newDirectoryStream(directory, "server-*")) {
            servers.forEach(server -> releaseDisk(server.resolve("data")));
        }
    }

    static void releaseDisk(Path dataDirectory) {
        try {
            LoopDisk.release(dataDirectory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Ensemble ensemble() {
        return ensemble;
    }

    /** Kills these servers at once and discards what they had not fsynced. They stay down. */
    public synchronized void cutPower(Collection<Server> victims) throws IOException {
        requireOpen();
        ensemble.kill(victims);
        for (Server victim : victims) {
            disks.get(victim.id() - 1).cutPower();
        }
    }

    /** Lets what idle servers have written so far survive a power cut, as if the kernel had had time to write it. */
    public synchronized void writeBack() throws IOException {
        requireOpen();
        for (Disk disk : disks) {
            disk.writeBack();
        }
    }

    public synchronized void setDiskFull(Server server, boolean full) throws IOException {
        requireOpen();
        disks.get(server.id() - 1).setFull(full);
    }

    /** Makes each fsync take at least this long. Lowering it also frees an fsync that is waiting. */
    public synchronized void setSyncDelayMillis(Server server, int millis) {
        controls.get(server.id() - 1).setSyncDelayMillis(millis);
    }

    /** Makes {@code System.nanoTime} run fast, or slow if negative. */
    public synchronized void setDriftPercent(Server server, int percent) {
        controls.get(server.id() - 1).setDriftPercent(percent);
    }

    /** Throws once the machines have been shut down, as they are under a running thread by Ctrl-C. */
    public synchronized void requireOpen() {
        if (closed) {
            throw new EnsembleException("The ensemble has been shut down");
        }
    }

    @Override
    public void close() {
        exitHook.close();
    }

    private synchronized void equip(Server server, PowerCuts powerCuts) throws IOException {
        requireOpen();
        Path home = Files.createDirectories(server.dataDirectory()).resolve("..").normalize();
        var knobs = new Controls(home.resolve("controls"));
        controls.add(knobs);
        Agent.install(home.resolve("agent.jar"), home.resolve("controls")).forEach(server::addJvmOption);
        if (powerCuts == PowerCuts.REAL) {
            disks.add(new LoopDisk(server.dataDirectory()));
        } else {
            var disk = new TrackedDisk(server.dataDirectory(), knobs);
            disk.jvmOptions().forEach(server::addJvmOption);
            disks.add(disk);
        }
    }

    private synchronized void shutDown() {
        closed = true;
        ensemble.killAll();
        ensemble.close();
        try {
            IOUtils.close(disks.toArray(Disk[]::new));
            // Covers a mount that was interrupted before its disk joined the list.
            releaseDisks(ensemble.directory());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
