package orca.text;

import static orca.text.Table.Column.number;
import static orca.text.Table.Column.text;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TableTest {
    private final Table table = new Table(List.of(text("Name"), number("N")));

    @Test
    void columnsLineUp() {
        table.add(List.of("a", "100"));
        table.add(List.of("longer", "2"));

        assertThat(table).hasToString("""
                | Name   |   N |
                |--------|----:|
                | a      | 100 |
                | longer |   2 |
                """);
    }

    @Test
    void cellStaysText() {
        table.add(List.of("a|b\n<i>\u001b[2J _c_ NOT_FOUND", "1"));

        assertThat(table.toString().lines()).hasSize(3).last().isEqualTo("| a\\|b \\<i> \\[2J \\_c_ NOT_FOUND | 1 |");
    }
}
