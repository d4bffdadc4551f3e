package orca.server.storage;

import java.io.IOException;
import java.nio.file.Path;

/** Stored data that cannot be served, with where the damage is and what to do about it. */
public final class DamagedDataException extends IOException {
    private static final long serialVersionUID = 1L;

    DamagedDataException(Path file, long offset, String problem) {
        super(file + " at offset " + offset + ": " + problem + ". Refusing to serve a damaged history."
                + " If the other servers of the ensemble are serving, move this server's version-2 directories"
                + " aside and start it again: it will copy the leader's data. Otherwise restore them from a backup.");
    }
}
