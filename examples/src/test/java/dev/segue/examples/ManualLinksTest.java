package dev.segue.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the manual's relative links, as GitHub would. */
class ManualLinksTest {
  private static final Path DOCS = Command.ROOT.resolve("docs");
  private static final List<String> OTHER_PAGES =
      List.of(
          "README.md",
          "CHANGELOG.md",
          "CONTRIBUTING.md",
          "benchmarks/README.md",
          "examples/README.md",
          "integration-tests/src/test/cases/README.md");
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```.*?^```");
  private static final Pattern CODE = Pattern.compile("`[^`\n]*`");
  private static final Pattern LINK = Pattern.compile("(?m)(?:]\\(|^\\[[^]\n]*]: )([^)\\s]+)");
  private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

  @Test
  void everyLinkLeadsSomewhere() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Path page :
        Stream.concat(pagesInDocs().stream(), OTHER_PAGES.stream().map(Command.ROOT::resolve))
            .toList()) {
      brokenLinks(page).forEach(link -> broken.add(Command.ROOT.relativize(page) + ": " + link));
    }
    assertThat(broken).isEmpty();
  }

  @Test
  void theIndexListsEveryPage() throws IOException {
    Path index = DOCS.resolve("README.md");

    assertThat(links(index).stream().map(DOCS::resolve))
        .containsAll(pagesInDocs().stream().filter(page -> !page.equals(index)).toList());
  }

  @Test
  void aMissingFileOrHeadingIsNoticed(@TempDir Path folder) throws IOException {
    Path page =
        Files.writeString(
            folder.resolve("a.md"),
            """
            # The `key=value` folders
            [1](#the-keyvalue-folders) [2](a.md#folders) [3](b.md) `[4](c.md)` [5](https://x.test)

            [6]: d.md
            """);

    assertThat(brokenLinks(page)).containsExactly("a.md#folders", "b.md", "d.md");
  }

  private static List<Path> pagesInDocs() throws IOException {
    try (Stream<Path> files = Files.list(DOCS)) {
      return files.filter(file -> file.toString().endsWith(".md")).toList();
    }
  }

  private static List<String> brokenLinks(Path page) throws IOException {
    List<String> broken = new ArrayList<>();
    for (String link : links(page)) {
      String[] parts = link.split("#", 2);
      Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
      if (!Files.exists(target) || (parts.length == 2 && !anchors(target).contains(parts[1]))) {
        broken.add(link);
      }
    }
    return broken;
  }

  private static List<String> links(Path page) throws IOException {
    return LINK.matcher(CODE.matcher(prose(page)).replaceAll(""))
        .results()
        .map(link -> link.group(1))
        .filter(link -> !link.contains("://"))
        .toList();
  }

  private static Set<String> anchors(Path page) throws IOException {
    Set<String> anchors = new HashSet<>();
    HEADING
        .matcher(prose(page))
        .results()
        .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
        .forEach(title -> anchors.add(title.replaceAll("[^\\w -]", "").replace(' ', '-')));
    return anchors;
  }

  private static String prose(Path page) throws IOException {
    return BLOCK.matcher(Files.readString(page)).replaceAll("");
  }
}
