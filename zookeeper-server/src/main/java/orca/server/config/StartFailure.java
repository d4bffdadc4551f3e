package orca.server.config;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says why a server did not start. Only what looks like a bug gets a stack trace. */
public final class StartFailure {
    private static final Logger LOG = LoggerFactory.getLogger(StartFailure.class);

    private StartFailure() {}

    public static void invalidConfig(Exception failure) {
        Throwable cause = failure.getCause();
        System.err.println("Invalid config: " + (cause == null ? failure : cause).getMessage());
    }

    public static void other(Exception failure) {
        Exception cause = failure instanceof UncheckedIOException unchecked ? unchecked.getCause() : failure;
        if (cause instanceof IOException) {
            // The JDK's own exceptions often say what happened only in their class name.
            boolean terse = cause instanceof FileSystemException || cause.getMessage() == null;
            LOG.error("Cannot start: {}{}", terse ? cause.toString() : cause.getMessage(),
                    cause.getCause() == null ? "" : " (" + cause.getCause() + ")");
            LOG.debug("The failure in full", failure);
        } else {
            LOG.error("Unexpected exception, exiting abnormally", failure);
        }
    }
}
