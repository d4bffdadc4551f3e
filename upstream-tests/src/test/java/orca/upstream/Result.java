package orca.upstream;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** A test that passed, and what served its clients. Every forked JVM appends these to one file. */
record Result(Pipeline pipeline, String test) {
    static final Path MODULE = Path.of(System.getProperty("upstream.module"));
    private static final Path FILE = MODULE.resolve("target/run/passed.tsv");

    /** A test that starts more than one kind counts as the last of them here. */
    enum Pipeline { NONE, ORCA, UPSTREAM }

    static List<Result> readAll() throws IOException {
        return Files.readAllLines(FILE).stream().map(line -> line.split("\t", 2))
                .map(fields -> new Result(Pipeline.valueOf(fields[0]), fields[1])).toList();
    }

    void append() throws IOException {
        Files.writeString(FILE, pipeline + "\t" + test + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
}
