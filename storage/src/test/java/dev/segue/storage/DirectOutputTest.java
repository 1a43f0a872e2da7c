package dev.segue.storage;

import static dev.segue.storage.ChunkPool.ALIGNMENT;
import static dev.segue.storage.ChunkPool.CHUNK_BYTES;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DirectOutputTest {
  private final Random random = new Random(1);
  @TempDir private Path folder;

  @ParameterizedTest
  @ValueSource(ints = {0, ALIGNMENT, ALIGNMENT + CHUNK_BYTES, 3 * ALIGNMENT + 2 * CHUNK_BYTES})
  void aFileMayEndAtAnyBoundary(int boundary) throws IOException {
    for (int length = Math.max(0, boundary - 1); length <= boundary + 1; length++) {
      byte[] content = bytes(length);
      Path file = folder.resolve("file" + length);

      try (OutputStream out = new LocalStorage().createUncached(file.toString())) {
        out.write(content);
      }

      assertHolds(file, content);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 8})
  void filesShareFewChunksAndGiveThemBack(int chunks) throws IOException {
    ChunkPool pool = new ChunkPool(chunks);
    byte[] content = bytes(7 * CHUNK_BYTES + 12_345);
    Path first = folder.resolve("first");
    Path second = folder.resolve("second");

    try (FileChannel firstChannel = FileChannel.open(first, CREATE_NEW, WRITE);
        FileChannel secondChannel = FileChannel.open(second, CREATE_NEW, WRITE);
        OutputStream firstOut = new DirectOutput(first, firstChannel, pool);
        OutputStream secondOut = new DirectOutput(second, secondChannel, pool)) {
      OutputStream[] outs = {firstOut, secondOut};
      int[] written = new int[outs.length];
      while (Math.min(written[0], written[1]) < content.length) {
        int file = random.nextInt(outs.length);
        int length = Math.min(random.nextInt(CHUNK_BYTES), content.length - written[file]);
        outs[file].write(content, written[file], length);
        written[file] += length;
      }
    }

    assertHolds(first, content);
    assertHolds(second, content);
    assertThat(freeChunks(pool)).isEqualTo(chunks);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aChunkThatMeetsAFullDiskFailsTheFile() throws IOException {
    ChunkPool pool = new ChunkPool(4);

    try (FileChannel channel = FileChannel.open(folder.resolve("file"), CREATE_NEW, WRITE)) {
      assertThatThrownBy(
              () -> {
                try (OutputStream out = new DirectOutput(Path.of("/dev/full"), channel, pool)) {
                  out.write(bytes(3 * CHUNK_BYTES));
                }
              })
          .hasMessage("/dev/full: No space left on device");
    }

    assertThat(freeChunks(pool)).isEqualTo(4);
  }

  private byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private static void assertHolds(Path file, byte[] content) throws IOException {
    assertThat(Arrays.mismatch(Files.readAllBytes(file), content))
        .as("the first byte that differs")
        .isEqualTo(-1);
  }

  private static long freeChunks(ChunkPool pool) {
    return Stream.generate(pool::take).takeWhile(Objects::nonNull).count();
  }
}
