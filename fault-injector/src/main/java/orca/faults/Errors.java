package orca.faults;

import java.io.IOException;
import java.io.UncheckedIOException;
import orca.faults.ensemble.EnsembleException;
import picocli.CommandLine.Model.CommandSpec;

/** Keeps a run that could not be made apart from one that found a broken promise. */
final class Errors {
    private static final int COULD_NOT_RUN = 2;

    interface Body {
        int run() throws IOException, InterruptedException;
    }

    private Errors() {}

    static int explained(CommandSpec spec, Body body) {
        try {
            return body.run();
        } catch (IllegalArgumentException | EnsembleException e) {
            spec.commandLine().getErr().println(e.getMessage());
        } catch (IOException | UncheckedIOException e) {
            spec.commandLine().getErr().println(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return COULD_NOT_RUN;
    }
}
