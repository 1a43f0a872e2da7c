package dev.segue.execution.commit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.storage.LocalStorage;
import dev.segue.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagedRowsTest {
  private static final StructType COLUMNS = StructType.of(new Field("text", Primitive.STRING));

  private final Storage disk = new LocalStorage();
  @TempDir private Path folder;

  @Test
  void rowsAreReadFromTheFileEachTime() throws IOException {
    StagedRows rows = StagedRows.open(disk, staged().toString());
    for (int pass = 0; pass < 2; pass++) {
      assertThat(rows).extracting(batch -> batch.column(0).value(0)).containsExactly("a", "b");
    }

    rows.close();

    assertThatThrownBy(() -> rows.iterator().next()).isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void aFileThatIsCutShortAnywhereIsRefused() throws IOException {
    Path file = staged();
    byte[] whole = Files.readAllBytes(file);
    for (int length = 0; length < whole.length; length++) {
      assertRefused(Files.write(file, Arrays.copyOf(whole, length)));
    }
  }

  @Test
  void aChangeInALaterBatchIsRefusedBeforeAnyRowIsGiven() throws IOException {
    Path file = staged();
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length - 10] ^= 1;

    assertRefused(Files.write(file, bytes));
  }

  private Path staged() throws IOException {
    Path file = folder.resolve("0.rows");
    StagedRows.write(
        disk,
        file.toString(),
        Stream.of("a", "b").map(text -> Batch.of(COLUMNS, List.of(List.of(text)))).toList());
    return file;
  }

  private void assertRefused(Path file) {
    assertThatThrownBy(() -> StagedRows.open(disk, file.toString()))
        .isInstanceOf(SegueException.class)
        .hasMessageContainingAll(file.toString(), "is damaged");
  }
}
