package dev.segue.formats.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.formats.RecordFormat;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.type.StructType;
import dev.segue.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** What must hold for any bytes at all, shared by the fuzz targets. */
public final class ReaderChecks {
  private ReaderChecks() {}

  /**
   * Reading gives rows, bad records or a message, and the same records however it is split over
   * readers.
   */
  public static void readsOrExplains(RecordFormat format, StructType schema, byte[] content)
      throws IOException {
    Outcome whole;
    try {
      whole = Outcome.read(format, schema, content);
    } catch (SegueException e) {
      assertThat(e).hasMessageStartingWith("in");
      return;
    }
    Outcome pieces =
        Outcome.readInPieces(
            format, schema, content, 1 + (whole.rows.size() + whole.problems.size()) / 4);
    assertThat(pieces.rows).isEqualTo(whole.rows);
    assertThat(pieces.places).isEqualTo(whole.places);
  }

  /** Inference gives a schema that the file can be read with, or a message. */
  public static void infersOrExplains(RecordFormat format, byte[] content) throws IOException {
    Path file = Files.write(Files.createTempFile("segue-fuzz", null), content);
    try {
      StructType schema = format.schemaOf(new LocalStorage(), List.of(file.toString()));
      Outcome.read(format, schema, content);
    } catch (SegueException e) {
      assertThat(e)
          .hasMessageMatching("(?s)(in|" + Pattern.quote(file.toString()) + "|the files).*");
    } finally {
      Files.delete(file);
    }
  }
}
