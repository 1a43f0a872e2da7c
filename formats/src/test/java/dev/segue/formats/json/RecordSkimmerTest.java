package dev.segue.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.formats.Cursor;
import dev.segue.formats.RecordReader;
import dev.segue.formats.text.BytesFile;
import dev.segue.formats.text.Outcome;
import dev.segue.formats.text.RandomInput;
import dev.segue.formats.text.TextInput;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.vector.Batch;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordSkimmerTest {
  private static final JsonFormat FORMAT = new JsonFormat(TimeFormats.DEFAULT, null);
  private static final Projection TIME =
      new Projection(TypeParser.parseSchema("id int, ts bigint"), Set.of(1), false);
  private static final List<String> MEMBERS =
      List.of(
          "'ts':#",
          "'ts':#",
          "'ts': #",
          "'ts' :#",
          "'TS':#",
          "'\\u0074s':#",
          "'ts':null",
          "'ts':'soon'",
          "'id':#",
          "'a\\'ts':#",
          "'s':'ts'",
          "'s':'\\'ts\\':#'",
          "'s':'\\\\'",
          "'s':'é|語~\\u00e9'",
          "'s':'{'",
          "'s':'}'",
          "'s':'}{'",
          "'o':{'ts':#}",
          "'s':':{'",
          "'s':':{}'",
          "'s':',{' ",
          "'o':\n{'ts':#}",
          "\n'id':#",
          "'s':':{'} {'ts':#,'s':'}'",
          "'a':[{'ts':#}, {'b':{}}]",
          "'a':[{} {'ts':#}]",
          "'o':{}{'ts':#}",
          "'long':'" + "x".repeat(30) + "'");
  private static final List<String> GAPS =
      List.of("\n", "\n", "\n", "\n", "\r\n", "", " ", ",\n", "\n\n", "\n ", "\nx\n");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'ts':7}",
        "{'s':'a \\'b\\' é\\\\', 'ts': 7, 'n': [1]}",
        "{'o':{'ts':1},'a':[{},{}],'ts':7}"
      })
  void findsTheFieldOfAnOrdinaryLine(String line) throws IOException {
    byte[] text = (line + "\n{'padding':'of the window'}").replace('\'', '"').getBytes(UTF_8);
    TextInput input = TextInput.open(new BytesFile(text), "in", null);
    JsonScanner in = new JsonScanner();
    in.reset(input.bytes(), 0, input.limit());
    int value = new RecordSkimmer(input, "ts").pass(in);
    assertThat(new String(text, value, in.position - value, UTF_8).strip()).startsWith("7");
    assertThat(in.position).isEqualTo(line.getBytes(UTF_8).length);
  }

  @Test
  void skimmingCountsRecordsAsReadingDoesAndMissesNoValue() throws IOException {
    Random random = new Random(1);
    RandomInput damage = new RandomInput(2);
    int onlySkimmed = 0;
    for (int trial = 0; trial < 10_000; trial++) {
      byte[] text = damage.damage(lines(random));
      if (text[0] != '{' || new String(text, UTF_8).contains("\0")) {
        continue;
      }
      Map<Long, List<Object>> read =
          records(FORMAT.open(new BytesFile(text), "in", Cursor.START, TIME));
      Map<Long, List<Object>> skimmed =
          records(FORMAT.skim(new BytesFile(text), "in", Cursor.START, TIME));
      assertThat(skimmed.keySet()).as(() -> new String(text, UTF_8)).isEqualTo(read.keySet());
      onlySkimmed += skimmed.equals(read) ? 0 : 1;
      read.values().removeIf(List::isEmpty);
      assertThat(skimmed.entrySet())
          .as(() -> new String(text, UTF_8))
          .matches(all -> all.containsAll(read.entrySet()));
    }
    assertThat(onlySkimmed).isPositive();
  }

  @Test
  void skimsAcrossWindows() throws IOException {
    byte[] text =
        IntStream.range(0, 30_000)
            .mapToObj(n -> "{\"o\":{\"ts\":0},\"ts\":" + n + "}\n")
            .collect(Collectors.joining())
            .getBytes(UTF_8);
    assertThat(records(FORMAT.skim(new BytesFile(text), "in", Cursor.START, TIME)))
        .hasSize(30_000)
        .isEqualTo(records(FORMAT.open(new BytesFile(text), "in", Cursor.START, TIME)));
  }

  private static byte[] lines(Random random) {
    StringBuilder text = new StringBuilder();
    for (int line = 0; line < 8; line++) {
      text.append(
              random
                  .ints(1 + random.nextInt(3), 0, MEMBERS.size())
                  .mapToObj(member -> MEMBERS.get(member).replace("#", "" + random.nextInt(1000)))
                  .collect(Collectors.joining(",", "{", "}")))
          .append(GAPS.get(random.nextInt(GAPS.size())));
    }
    return text.toString().replace('\'', '"').getBytes(UTF_8);
  }

  /** By the place after each record, its value; none for a bad one. */
  private static Map<Long, List<Object>> records(RecordReader reader) throws IOException {
    Map<Long, List<Object>> records = new HashMap<>();
    try (reader) {
      Outcome problems = new Outcome();
      for (Batch batch = reader.next(1, problems);
          batch != null;
          batch = reader.next(1, problems)) {
        records.put(
            reader.cursor().offset(),
            batch.size() == 0 ? List.of() : List.of(String.valueOf(batch.column(1).value(0))));
      }
    }
    return records;
  }
}
