package dev.segue.formats.parquet.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.formats.parquet.MemoryFile;
import dev.segue.spi.bytes.ByteWriter;
import dev.segue.spi.bytes.LittleEndian;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Random;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xerial.snappy.Snappy;

class SnappyStreamTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 70, 65_536, 1_500_000})
  void expandsWhatTheLibraryCompressed(int size) throws IOException {
    Random random = new Random(size);
    byte[] bytes = new byte[size];
    random.nextBytes(bytes);
    for (int at = 1; at < size; at += random.nextInt(random.nextInt(200) == 0 ? 90_000 : 20)) {
      int distance = 1 + random.nextInt(Math.min(at, random.nextBoolean() ? 10 : 60_000));
      for (int end = Math.min(size, at + random.nextInt(100)); at < end; at++) {
        bytes[at] = bytes[at - distance];
      }
    }

    assertThat(new SnappyStream(new ByteArrayInputStream(Snappy.compress(bytes))).readAllBytes())
        .isEqualTo(bytes);
  }

  @Test
  void aPageWithACopyFromFarBackIsExpandedWhole() {
    byte[] literal = new byte[1 << 20];
    new Random(1).nextBytes(literal);
    ByteWriter block = new ByteWriter(0);
    block.writeVarLong(literal.length + 4);
    block.writeByte(63 << 2);
    block.writeInt(literal.length - 1);
    block.write(literal);
    block.writeByte(3 << 2 | 3);
    block.writeInt(literal.length);
    PageHeader header =
        new PageHeader()
            .setCompressed_page_size(block.size())
            .setUncompressed_page_size(literal.length + 4);
    PageBytes page =
        new PageBytes(
            new LargePage(
                new MemoryFile(block.toByteArray()), CompressionCodec.SNAPPY, 0, header, 0));

    int first = page.readInt();
    page.take(literal.length - 4);

    assertThat(page.readInt()).isEqualTo(first).isEqualTo(LittleEndian.readInt(literal, 0));
  }
}
