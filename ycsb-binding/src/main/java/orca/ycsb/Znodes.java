package orca.ycsb;

import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/** The blocking calls that the binding makes, through either client. */
interface Znodes {

    /** Fills in the stat, if one is given. */
    byte @Nullable [] getData(String path, @Nullable Stat stat) throws KeeperException, InterruptedException;

    boolean exists(String path) throws KeeperException, InterruptedException;

    void create(String path, byte[] data) throws KeeperException, InterruptedException;

    void setData(String path, byte[] data, int version) throws KeeperException, InterruptedException;

    void delete(String path) throws KeeperException, InterruptedException;

    void close();
}
