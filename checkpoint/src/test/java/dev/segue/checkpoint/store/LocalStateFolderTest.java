package dev.segue.checkpoint.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalStateFolderTest {
  @Test
  void goesAtTheEndAndTakesAbandonedOnesWithIt(@TempDir Path folder) throws IOException {
    Path abandoned = Files.createDirectory(folder.resolve("scratch-old"));
    Files.createFile(abandoned.resolve("claimed"));
    try (LocalStateFolder first = LocalStateFolder.create(folder, "scratch-");
        LocalStateFolder second = LocalStateFolder.create(folder, "scratch-")) {
      assertThat(abandoned).doesNotExist();
      assertThat(List.of(first.path(), second.path())).allMatch(Files::isDirectory);
    }
    assertThat(folder).isEmptyDirectory();
  }
}
