package orca.faults.agent;

import java.io.FileDescriptor;
import java.io.IOException;
import java.lang.reflect.Field;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** What the server's rewritten call sites call. Loaded only inside a server that runs the {@link Agent}. */
public final class Hooks {
    private static final Controls CONTROLS = new Controls(Path.of(System.getProperty(Agent.CONTROLS_PROPERTY)));
    private static final DriftingClock CLOCK = new DriftingClock(System::nanoTime, CONTROLS::driftPercent);
    private static final @Nullable SyncedImage IMAGE = image();

    private interface Sync {
        void run() throws IOException;
    }

    private Hooks() {}

    public static long nanoTime() {
        return CLOCK.nanoTime();
    }

    public static void requireSpace() throws IOException {
        if (CONTROLS.isDiskFull()) {
            throw new IOException("No space left on device");
        }
    }

    public static void force(FileChannel channel, boolean metadata) throws IOException {
        slowAndTracked((FileDescriptor) descriptorIn(channel), () -> channel.force(metadata));
    }

    public static void sync(FileDescriptor descriptor) throws IOException {
        slowAndTracked(descriptor, descriptor::sync);
    }

    private static void slowAndTracked(FileDescriptor descriptor, Sync sync) throws IOException {
        requireSpace();
        // Captured first: an fsync promises nothing about what is written while it runs.
        SyncedImage.Capture capture = IMAGE == null || !descriptor.valid() ? null
                : IMAGE.capture(Path.of("/proc/self/fd/" + descriptorIn(descriptor)));
        for (int waitedMillis = 0; waitedMillis < CONTROLS.syncDelayMillis(); waitedMillis++) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
        sync.run();
        if (capture != null) {
            capture.publish();
        }
    }

    /** Both the JDK's file channel and its {@link FileDescriptor} keep the next layer down in a field named fd. */
    private static Object descriptorIn(Object holder) {
        try {
            Field field = holder.getClass().getDeclaredField("fd");
            field.setAccessible(true);
            return field.get(holder);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The fault agent cannot find the file behind " + holder, e);
        }
    }

    private static @Nullable SyncedImage image() {
        String data = System.getProperty(Agent.DATA_PROPERTY);
        return data == null ? null : new SyncedImage(Path.of(data), Path.of(System.getProperty(Agent.IMAGE_PROPERTY)));
    }
}
