package dev.segue.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessFolderTest {
  @TempDir Path temporary;

  @Test
  void deletesWhatAKilledProcessLeftAndNothingElse() throws IOException {
    Path abandoned = Files.createDirectory(temporary.resolve("segue-rocksdb-1"));
    Files.createFile(abandoned.resolve("claimed"));
    Files.createFile(abandoned.resolve("librocksdbjni.so"));
    Path foreign = Files.createDirectory(temporary.resolve("segue-benchmark"));

    try (ProcessFolder first = ProcessFolder.create(temporary, "native");
        ProcessFolder second = ProcessFolder.create(temporary, "checkpoint")) {
      assertThat(temporary.toFile().listFiles())
          .containsExactlyInAnyOrder(
              first.path().toFile(), second.path().toFile(), foreign.toFile());
    }
    assertThat(temporary.toFile().listFiles()).containsExactly(foreign.toFile());
  }
}
