package orca.cad.sim;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import orca.cad.Zxids;
import org.jspecify.annotations.Nullable;

/**
 * A transaction, which sets one register.
 *
 * @param origin the client's write; null for an epoch record
 */
public record Entry(long index, String path, String value, @Nullable Call origin) {
    /** What a read of a register that was never written returns. */
    public static final String ABSENT = "absent";
    static final String EPOCH_RECORD_PATH = "/epoch";

    static Entry absent(String path) {
        return new Entry(0, path, ABSENT, null);
    }

    /** Whether a history holds the index. */
    public static boolean isIn(List<Entry> history, long index) {
        Entry key = new Entry(index, "", "", null);
        return Collections.binarySearch(history, key, Comparator.comparingLong(Entry::index)) >= 0;
    }

    @Override
    public String toString() {
        return path + "@" + Zxids.hex(index);
    }
}
