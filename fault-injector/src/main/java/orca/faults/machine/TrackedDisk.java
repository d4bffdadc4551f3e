package orca.faults.machine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import orca.faults.agent.Agent;
import orca.faults.agent.Controls;
import orca.faults.agent.SyncedImage;
import org.apache.commons.io.file.PathUtils;

/** The stand-in that needs no root: the agent notes what is fsynced, and a power cut puts only that back. */
final class TrackedDisk implements Disk {
    private final Path data;
    private final Path image;
    private final Controls controls;

    TrackedDisk(Path dataDirectory, Controls controls) throws IOException {
        data = Files.createDirectories(dataDirectory).toRealPath();
        image = Files.createDirectories(data.resolveSibling("synced"));
        this.controls = controls;
        startAfresh();
    }

    List<String> jvmOptions() {
        return Agent.tracking(data, image);
    }

    @Override
    public void cutPower() throws IOException {
        PathUtils.cleanDirectory(data);
        new SyncedImage(data, image).restore();
        startAfresh();
    }

    @Override
    public void writeBack() throws IOException {
        new SyncedImage(data, image).syncAll();
    }

    @Override
    public void setFull(boolean full) {
        controls.setDiskFull(full);
    }

    @Override
    public void close() throws IOException {
        PathUtils.deleteDirectory(image);
    }

    private void startAfresh() throws IOException {
        PathUtils.cleanDirectory(image);
        writeBack();
    }
}
