package orca.faults.machine;

import java.io.Closeable;
import java.io.IOException;

/** The storage under one server's data directory. Closing it leaves the data there as ordinary files. */
interface Disk extends Closeable {
    /** Discards whatever was not fsynced. The server must be dead. */
    void cutPower() throws IOException;

    /** Puts all that has been written on the disk, as the kernel does in time. The server should be idle. */
    void writeBack() throws IOException;

    void setFull(boolean full) throws IOException;
}
