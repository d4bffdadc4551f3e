package orca.faults.workload;

import java.util.concurrent.ExecutionException;
import org.apache.zookeeper.KeeperException;

/** What one client does, over and over. */
interface Habit {
    void step(Session session) throws InterruptedException, ExecutionException, KeeperException;
}
