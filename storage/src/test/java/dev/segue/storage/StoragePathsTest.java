package dev.segue.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoragePathsTest {
  @Test
  void linksAreFollowedAsFarAsThePathExists(@TempDir Path folder) throws IOException {
    Path out = Files.createDirectory(folder.resolve("out")).toRealPath();
    Path link = Files.createSymbolicLink(folder.resolve("link"), out);

    assertThat(StoragePaths.withoutLinks(link + "/new/deeper")).isEqualTo(out + "/new/deeper");
    assertThat(StoragePaths.withoutLinks("s3a://lake/link")).isEqualTo("s3a://lake/link");
  }
}
