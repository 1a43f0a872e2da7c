package dev.segue.spi.expression;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Runs the fuzz targets briefly, on valid texts with a few pieces swapped. */
class ParserFuzzingTest {
  private final Random random = new Random(5);

  @Test
  void expressions() {
    fuzz(
        ExpressionFuzzer::fuzzerTestOneInput,
        "case a when - 1 then 'x\\n' else `b c` . d [ 0 ] end as e",
        "not a between 1.5 and 2e3 or b is not null and c not in ( $v , null ) desc nulls first",
        "count ( distinct * ) filter ( where s like '%' escape '/' ) div 2L",
        "date '2025-01-31' + interval 1 day - interval '2' month <=> x'0a' :: decimal ( 3 , 1 )",
        "trim ( both r'\\' from cast ( a as array < int > ) ) || struct ( a . * , 1 as n )");
  }

  @Test
  void schemas() {
    fuzz(
        SchemaFuzzer::fuzzerTestOneInput,
        "id bigint not null comment 'key' , `a``b` decimal ( 38 , 2 ) , 1st varchar ( 3 )",
        "struct < a : map < string , array < struct <> > > , b void >");
  }

  private void fuzz(Consumer<byte[]> target, String... seeds) {
    String[] pieces = String.join(" ", seeds).split(" ", -1);
    for (int i = 0; i < 20_000; i++) {
      String[] text = seeds[random.nextInt(seeds.length)].split(" ", -1);
      for (int edits = random.nextInt(3); edits > 0; edits--) {
        text[random.nextInt(text.length)] =
            random.nextBoolean() ? "" : pieces[random.nextInt(pieces.length)];
      }
      byte[] input = String.join(random.nextInt(5) == 0 ? "" : " ", text).getBytes(UTF_8);
      if (random.nextInt(4) == 0) {
        input[random.nextInt(input.length)] = (byte) random.nextInt();
      }
      target.accept(input);
    }
  }
}
