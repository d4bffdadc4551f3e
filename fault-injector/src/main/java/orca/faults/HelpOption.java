package orca.faults;

import picocli.CommandLine.Option;

final class HelpOption {
    @Option(names = {"-h", "--help"}, usageHelp = true, description = "Show this help.")
    boolean requested;
}
