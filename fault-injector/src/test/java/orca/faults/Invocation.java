package orca.faults;

import java.io.PrintWriter;
import java.io.StringWriter;
import picocli.CommandLine;

/** One use of {@code orca faults}. */
record Invocation(int status, String output) {
    static Invocation of(String... arguments) {
        var text = new StringWriter();
        var writer = new PrintWriter(text, true);
        int status = new CommandLine(new FaultsCommand()).setOut(writer).setErr(writer).execute(arguments);
        return new Invocation(status, text.toString());
    }
}
