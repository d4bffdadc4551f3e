package orca.command;

import java.util.function.Function;
import orca.cad.Mode;
import orca.faults.FaultsCommand;
import orca.faults.ensemble.EnsembleException;
import orca.load.Load;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of {@code bin/orca}. */
@Command(name = "orca", description = "ZooKeeper with consistency-aware durability.",
        mixinStandardHelpOptions = true, sortOptions = false, usageHelpWidth = 100, scope = ScopeType.INHERIT,
        subcommands = {
            UpCommand.class,
            StatusCommand.class,
            CompareCommand.class,
            DacianCommand.class,
            FaultsCommand.class,
            ReproduceCommand.class,
        })
public final class OrcaCommand {
    private OrcaCommand() {}

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        var commandLine = new CommandLine(new OrcaCommand())
                .registerConverter(Mode.class, converter(Mode::parse))
                .registerConverter(Load.class, converter(Load::parse))
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((error, arguments) -> explainUsage(error))
                .setExecutionExceptionHandler(OrcaCommand::explainFailure);
        commandLine.getCommandSpec().version("ORCA " + OrcaCommand.class.getPackage().getImplementationVersion());
        return commandLine;
    }

    /** A parser's own message, without the exception's class name around it. */
    private static <T> ITypeConverter<T> converter(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }

    private static int explainUsage(ParameterException error) {
        CommandLine command = error.getCommandLine();
        command.getErr().println("orca: " + error.getMessage());
        if (command.getParent() == null) {
            command.usage(command.getErr());
        } else {
            UnmatchedArgumentException.printSuggestions(error, command.getErr());
            command.getErr().println("Try '" + command.getCommandSpec().qualifiedName() + " --help'.");
        }
        return CommandLine.ExitCode.USAGE;
    }

    private static int explainFailure(Exception failure, CommandLine command, ParseResult parsed) throws Exception {
        Exit.yieldIfUnderWay();
        if (!(failure instanceof EnsembleException)) {
            throw failure;
        }
        command.getErr().println("orca: " + failure.getMessage());
        return CommandLine.ExitCode.SOFTWARE;
    }
}
