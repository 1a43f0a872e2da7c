package dev.segue.integration.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.storage.NativeLibraries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import net.jpountz.lz4.LZ4Factory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NativeLibrariesTest {
  @TempDir Path temporary;

  /** Starts as a query does, and then loads lz4 as Kafka's client does, if asked to. */
  static final class Start {
    private Start() {}

    public static void main(String[] arguments) {
      NativeLibraries.confine();
      if (Boolean.parseBoolean(arguments[0])) {
        assertThat(LZ4Factory.nativeInstance()).isNotNull();
      }
    }
  }

  @Test
  void aStartLeavesAnotherProgramsLibraryAlone() throws IOException, InterruptedException {
    Path foreign = oldLibrary();
    start(false);
    assertThat(temporary.toFile().listFiles()).containsExactly(foreign.toFile());
  }

  @Test
  void lz4DeletesWhatAKilledRunUnpacked() throws IOException, InterruptedException {
    oldLibrary();
    start(true);
    assertThat(temporary).isEmptyDirectory();
  }

  private Path oldLibrary() throws IOException {
    return Files.setLastModifiedTime(
        Files.createFile(temporary.resolve("liblz4-java-1.so")), FileTime.from(Instant.EPOCH));
  }

  private void start(boolean loadsLz4) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                System.getProperty("java.class.path"),
                Start.class.getName(),
                String.valueOf(loadsLz4))
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}
