package orca.reproduce.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A table of text. */
public record Grid(String title, List<String> header, List<List<String>> rows) {
    /** The header's cells are separated by {@code |}. */
    public Grid(String title, String header) {
        this(title, List.of(header.split(" \\| ", -1)), new ArrayList<>());
    }

    public void add(Object... cells) {
        if (cells.length != header.size()) {
            throw new IllegalArgumentException(Arrays.toString(cells) + " does not fit " + header);
        }
        rows.add(Arrays.stream(cells).map(String::valueOf).toList());
    }
}
