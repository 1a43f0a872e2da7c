package dev.segue.spi.bytes;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class VariableNumbersTest {
  @Test
  void aLengthThatIsWrittenAfterItsBytesReadsAsAnyOther() {
    for (int length : new int[] {0, 1, 127, 128, 20_000}) {
      byte[] bytes = new byte[length];
      new Random(length).nextBytes(bytes);
      ByteWriter out = new ByteWriter(0);
      out.writeByte(7);
      int start = out.beginSized();
      out.write(bytes);
      out.endSized(start);

      ByteReader in = out.reader();
      assertThat(in.readByte()).isEqualTo((byte) 7);
      assertThat(in.readSized()).isEqualTo(bytes);
      assertThat(in.hasMore()).isFalse();
    }
  }

  @Test
  void aNumberOfAnyLengthTakesSevenBitsAByteAndReadsBackAnywhereInAnArray() {
    Random random = new Random(1);
    for (int trial = 0; trial < 6400; trial++) {
      long value = random.nextLong() >>> trial;
      ByteWriter expected = new ByteWriter(0);
      long rest = value;
      for (; rest >>> 7 != 0; rest >>>= 7) {
        expected.writeByte((int) (rest | 0x80));
      }
      expected.writeByte((int) rest);

      ByteWriter written = new ByteWriter(0);
      written.writeVarLong(value);
      assertThat(written.toByteArray()).isEqualTo(expected.toByteArray());

      int following = random.nextInt(10);
      written.writeLong(random.nextLong());
      ByteReader in = new ByteReader(Arrays.copyOf(written.array(), expected.size() + following));
      assertThat(in.readVarLong()).isEqualTo(value);
      assertThat(in.remaining()).isEqualTo(following);
    }
  }
}
