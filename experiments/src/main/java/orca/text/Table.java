package orca.text;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A Markdown table, padded so that it reads as well in a terminal. */
public final class Table {
    private final List<Column> columns;
    private final List<List<String>> rows = new ArrayList<>();

    public Table(List<Column> columns) {
        this.columns = List.copyOf(columns);
    }

    public void add(List<String> cells) {
        if (cells.size() != columns.size()) {
            throw new IllegalArgumentException(cells + " does not fit " + columns.size() + " columns");
        }
        rows.add(cells.stream().map(Table::escape).toList());
    }

    /** Keeps text from becoming Markdown, HTML or a terminal's control sequence. */
    public static String escape(String text) {
        return text.replaceAll("[\\\\|`*<\\[]|(?<!\\w)_", "\\\\$0").replaceAll("\\p{Cc}+", " ");
    }

    /** Every line ends with a newline. */
    @Override
    public String toString() {
        int[] widths = IntStream.range(0, columns.size()).map(this::widthOf).toArray();
        var text = new StringBuilder(line(columns.stream().map(Column::title).toList(), widths));
        for (int index = 0; index < widths.length; index++) {
            text.append('|').append("-".repeat(widths[index] + 1)).append(columns.get(index).numeric() ? ':' : '-');
        }
        text.append("|\n");
        rows.forEach(row -> text.append(line(row, widths)));
        return text.toString();
    }

    private int widthOf(int index) {
        return rows.stream().mapToInt(row -> row.get(index).length())
                .reduce(columns.get(index).title().length(), Math::max);
    }

    private String line(List<String> cells, int[] widths) {
        return IntStream.range(0, widths.length).mapToObj(index -> {
            String padding = " ".repeat(widths[index] - cells.get(index).length());
            return columns.get(index).numeric() ? padding + cells.get(index) : cells.get(index) + padding;
        }).collect(Collectors.joining(" | ", "| ", " |\n"));
    }

    /** A numeric column is aligned to the right. */
    public record Column(String title, boolean numeric) {
        public static Column text(String title) {
            return new Column(title, false);
        }

        public static Column number(String title) {
            return new Column(title, true);
        }
    }
}
