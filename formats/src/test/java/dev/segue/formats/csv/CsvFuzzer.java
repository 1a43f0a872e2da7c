package dev.segue.formats.csv;

import dev.segue.formats.text.RandomInput;
import dev.segue.formats.text.ReaderChecks;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.StructType;
import java.io.IOException;
import java.util.List;

/** A Jazzer target for the CSV reader, its detection and its inference. */
public final class CsvFuzzer {
  static final StructType SCHEMA = TypeParser.parseSchema(RandomInput.FLAT_COLUMNS);

  private static final List<CsvDialect> DIALECTS =
      List.of(
          CsvDialect.DEFAULT,
          new CsvDialect(false, null, null, null, null, null, null, null, null, false),
          new CsvDialect(false, ",1,", null, null, null, ",", 1, null, List.of("-"), false));

  private CsvFuzzer() {}

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    for (CsvDialect dialect : DIALECTS) {
      CsvFormat format = new CsvFormat(dialect, TimeFormats.DEFAULT);
      ReaderChecks.readsOrExplains(format, SCHEMA, input);
      ReaderChecks.infersOrExplains(format, input);
    }
  }
}
