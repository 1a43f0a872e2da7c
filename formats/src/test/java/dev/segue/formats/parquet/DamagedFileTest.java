package dev.segue.formats.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.formats.Compression;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DamagedFileTest {
  private static final StructType SCHEMA = TypeParser.parseSchema("name string");

  @TempDir Path folder;

  @Test
  void aFileOfAnotherKindIsNamed() {
    assertRefused("id,name\n1,this is a CSV file".getBytes(UTF_8), "this is not a Parquet file");
    assertRefused(new byte[1], "this is not a Parquet file");
  }

  @Test
  void aTruncatedFileIsNamed() throws IOException {
    assertRefused(
        Arrays.copyOf(sound(Compression.NONE), 100),
        "the Parquet file has no footer, so it is truncated");
  }

  @Test
  void anEncryptedFileIsNamed() throws IOException {
    byte[] content = sound(Compression.NONE);
    content[content.length - 1] = 'E';

    assertRefused(content, "the file is encrypted");
  }

  @Test
  void aChangedPageFailsItsChecksum() throws IOException {
    byte[] content = sound(Compression.NONE);
    content[100] ^= 1;

    assertRefused(
        content, "column `name`: the file is damaged: a page does not match its checksum");
  }

  @ParameterizedTest
  @CsvSource({
    "SNAPPY, the file is damaged: a page states an impossible size",
    "ZSTD, the file is damaged: a page is not valid ZSTD"
  })
  void aHugePageIsRefusedBeforeItIsAllocated(Compression compression, String message)
      throws IOException {
    byte[] content = sound(compression);
    ByteArrayOutputStream header = new ByteArrayOutputStream();
    Util.writePageHeader(
        new PageHeader(PageType.DATA_PAGE, Integer.MAX_VALUE, 10)
            .setData_page_header(new DataPageHeader(1, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
        header);
    System.arraycopy(header.toByteArray(), 0, content, 4, header.size());

    assertRefused(content, "column `name`: " + message);
  }

  @Test
  void mutatedFilesGiveRowsOrAnError() throws IOException, SQLException {
    Path ours =
        Files.write(
            folder.resolve("ours.parquet"),
            ParquetBytes.write(RandomRows.SCHEMA, Compression.NONE, new RandomRows(1).batches(40)));
    List<byte[]> seeds = new ArrayList<>();
    // DuckDB writes no checksums, so damage reaches the decoders.
    for (String options :
        List.of(
            "uncompressed, parquet_version v1",
            "uncompressed, parquet_version v2",
            "snappy",
            "zstd",
            "lz4_raw",
            "brotli")) {
      seeds.add(ParquetBytes.fromDuckDb(folder, "from '" + ours + "'", ", compression " + options));
    }
    Random random = new Random(1);
    for (int i = 0; i < 3000; i++) {
      byte[] content = seeds.get(i % seeds.size()).clone();
      for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
        content[random.nextInt(content.length)] ^=
            (byte) (random.nextBoolean() ? 1 << random.nextInt(8) : random.nextInt());
      }
      assertThatCode(() -> ParquetFuzzer.fuzzerTestOneInput(content))
          .as("mutation " + i)
          .doesNotThrowAnyException();
    }
  }

  private static byte[] sound(Compression compression) throws IOException {
    List<List<String>> rows = IntStream.range(0, 100).mapToObj(i -> List.of("name " + i)).toList();
    return ParquetBytes.write(SCHEMA, compression, List.of(Batch.of(SCHEMA, rows)));
  }

  private static void assertRefused(byte[] content, String message) {
    assertThatThrownBy(() -> ParquetBytes.read(content))
        .isInstanceOf(SegueException.class)
        .hasMessageStartingWith(ParquetBytes.NAME + ": " + message);
  }
}
