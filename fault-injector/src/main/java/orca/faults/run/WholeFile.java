package orca.faults.run;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Saves the results of a long run, which must not end as an empty file whenever this machine stops. */
public final class WholeFile {
    /** Ends the name under which a file is written before it takes the old one's place. */
    public static final String NEXT = ".next";

    private WholeFile() {}

    public static void replace(Path file, String text) throws IOException {
        Files.move(Files.writeString(Path.of(file + NEXT), text, CREATE, TRUNCATE_EXISTING, WRITE, DSYNC), file,
                ATOMIC_MOVE);
    }
}
