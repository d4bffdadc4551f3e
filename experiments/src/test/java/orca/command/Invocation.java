package orca.command;

import java.io.PrintWriter;
import java.io.StringWriter;

/** A finished run of the command inside the test's own process. */
record Invocation(int status, String out, String err) {
    static Invocation of(String... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = OrcaCommand.commandLine().setOut(new PrintWriter(out, true)).setErr(new PrintWriter(err, true))
                .execute(arguments);
        return new Invocation(status, out.toString(), err.toString());
    }
}
