package orca.client;

import java.io.IOException;
import orca.cad.Mode;
import org.apache.jute.InputArchive;

/** What a server says of itself. All but the last two stay the same for as long as a connection lasts. */
record Status(long id, long epoch, Mode mode, boolean forceSync, boolean leads, boolean inContact, long durableIndex) {

    static Status read(InputArchive in) throws IOException {
        return new Status(in.readLong(""), in.readLong(""), Mode.parse(in.readString("")), in.readBool(""),
                in.readBool(""), in.readBool(""), in.readLong(""));
    }
}
