package orca.load;

import java.util.function.Consumer;
import org.apache.zookeeper.ZooKeeper;

/** Something that sessions do over and over, many at once. */
public interface Operation {
    /** Returns at once, and later reports to {@code done}, once, on the session's event thread. */
    void start(ZooKeeper session, Consumer<Outcome> done);
}
