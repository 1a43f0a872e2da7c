package dev.segue.spi.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IndexedFieldsTest {
  private static final int WIDTH = 200_000;

  /** Going through the fields for each name would take tens of billions of steps. */
  @Test
  void aWideStructFindsEachNameAtOnce() {
    StructType wide =
        new StructType(
                IntStream.range(0, WIDTH).mapToObj(i -> new Field("c" + i, Primitive.INT)).toList())
            .plus(List.of(new Field("C7", Primitive.INT)));
    assertThat(IntStream.range(0, WIDTH).filter(i -> wide.find("c" + i) != i)).isEmpty();
    assertThat(IntStream.range(0, WIDTH).filter(i -> wide.find("C" + i) != i)).containsExactly(7);
    assertThat(wide.find("d")).isEqualTo(-1);
    List<Field> hidden = List.of(new Field("d", Primitive.INT));
    assertThat(wide.plus(hidden)).isSameAs(wide.plus(hidden));
    assertThat(wide.plus(List.of()).find("d")).isEqualTo(-1);
  }
}
