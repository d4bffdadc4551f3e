package orca.scenarios.operations;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manual, as it is shipped in the tarball. */
class ManualIT {
    private static final Pattern LINK = Pattern.compile("(?:]\\(|<img src=\")(?!https?:)([^)\"#]*)(?:#([^)]+))?[)\"]");

    @Test
    void everyLinkLeadsToAFileAndHeadingOfTheTarball(@TempDir Path directory) throws IOException {
        var whole = new ArrayList<String>();
        var broken = new ArrayList<String>();

        try (var orca = new Installation(directory); Stream<Path> files = Files.walk(orca.home)) {
            for (Path page : files.filter(file -> file.toString().endsWith(".md")).toList()) {
                for (Matcher link = LINK.matcher(Files.readString(page)); link.find();) {
                    Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                    boolean leads = Files.exists(target)
                            && (link.group(2) == null || anchors(target).contains(link.group(2)));
                    (leads ? whole : broken).add(page.getFileName() + ": " + link.group());
                }
            }
        }

        assertThat(whole).isNotEmpty();
        assertThat(broken).isEmpty();
    }

    private static List<String> anchors(Path page) throws IOException {
        return Files.readAllLines(page).stream().filter(line -> line.startsWith("#"))
                .map(line -> line.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").strip().replace(' ', '-'))
                .toList();
    }
}
