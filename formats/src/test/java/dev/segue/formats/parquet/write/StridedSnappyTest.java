package dev.segue.formats.parquet.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.formats.parquet.write.StridedSnappy.Stride;
import dev.segue.spi.bytes.ByteWriter;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.xerial.snappy.Snappy;

class StridedSnappyTest {
  private final StridedSnappy snappy = new StridedSnappy();
  private final Random random = new Random(1);

  @Test
  void theLibraryReadsAnyBytesWithAnyStride() throws IOException {
    for (int trial = 0; trial < 3000; trial++) {
      byte[] source = new byte[1 + random.nextInt(trial % 50 == 0 ? 300_000 : 400)];
      int alphabet = 1 + random.nextInt(6);
      for (int i = 0; i < source.length; i++) {
        source[i] = (byte) -random.nextInt(alphabet);
      }
      Stride stride =
          trial % 10 == 1 ? Stride.NONE : new Stride(random.nextInt(20), 8 + random.nextInt(70));

      assertThat(Snappy.uncompress(compress(source, stride)))
          .as("trial " + trial)
          .isEqualTo(source);
    }
  }

  @Test
  void timesAndIdsComeOutAboutAsSmallAsFromTheLibrary() throws IOException {
    int values = 8000;
    ByteWriter times = new ByteWriter(0);
    ByteWriter ids = new ByteWriter(0);
    for (int value = 0; value < values; value++) {
      times.writeLong(1_735_689_600_000_000L + 1000L * value + random.nextInt(5_000_000));
      ids.writeInt(16);
      HexFormat.of().toHexDigits(random.nextLong()).chars().forEach(ids::writeByte);
    }

    assertAboutAsSmall(times.toByteArray(), Stride.of(0, times.size(), values, false));
    assertAboutAsSmall(ids.toByteArray(), Stride.of(0, ids.size(), values, true));
  }

  private void assertAboutAsSmall(byte[] page, Stride stride) throws IOException {
    assertThat(compress(page, stride).length).isLessThan(Snappy.compress(page).length * 17 / 16);
  }

  private byte[] compress(byte[] source, Stride stride) {
    byte[] target = new byte[StridedSnappy.mostBytes(source.length)];
    return Arrays.copyOf(target, snappy.compress(source, source.length, stride, target));
  }
}
