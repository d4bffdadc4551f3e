package orca.reproduce.measure;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import orca.reproduce.model.Slot;
import org.apache.zookeeper.KeeperException;

/** Makes measurements that have a profile, a system and an ensemble in common. It leaves nothing busy. */
public interface Apparatus {
    /** Takes what is found, from any thread. */
    interface Sink {
        /** The summary is for the progress line. */
        void record(Slot slot, Map<String, Double> values, String summary);

        /** Copies a history to where it outlasts the run, and returns that directory. */
        Path keep(Slot slot, Path history) throws IOException;
    }

    /** A guess at how long one slot takes. */
    Duration timeFor(Slot slot);

    /** A guess at the time before the first slot. */
    Duration timeToStart(Slot first);

    void measure(List<Slot> slots, Sink sink) throws IOException, InterruptedException, KeeperException;
}
