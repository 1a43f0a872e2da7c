package dev.segue.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.formats.Cursor;
import dev.segue.formats.RecordFormat;
import dev.segue.formats.RecordReader;
import dev.segue.formats.csv.CsvDialect;
import dev.segue.formats.csv.CsvFormat;
import dev.segue.formats.json.JsonFormat;
import dev.segue.formats.time.TimeFormats;
import dev.segue.spi.connector.SpareThreads;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.ReadProblems;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParallelParsingTest {
  private static final StructType SCHEMA = TypeParser.parseSchema("id int, note string");
  private static final Projection ALL = new Projection(SCHEMA, Set.of(0, 1), true);
  private static final RecordFormat JSON = new JsonFormat(TimeFormats.DEFAULT, null);
  private static final RecordFormat CSV = new CsvFormat(CsvDialect.DEFAULT, TimeFormats.DEFAULT);
  private static final int RECORDS = 120_000;

  /** Most have lines that look like records of their own. */
  private static final List<String> ODD_JSON =
      List.of(
          "{\"id\":1,\"note\":[\n{\"id\":2}\n,\n{\"id\":3}\n]}",
          "{\n\"id\": 1,\n\"inner\":\n{\"id\":2}\n}",
          "{\"id\":1} {\"id\":2}",
          "{\"id\":1,\"Extra\":2}",
          "{\"id\":1},",
          "{\"id\":1}" + " ".repeat(200),
          "null",
          "");

  private static final List<String> BAD_JSON =
      List.of("{\"id\":\"bad\"}", "{\"id\":1,\"note\":\"cut");

  private static final List<String> ODD_CSV =
      List.of(
          "1,\"a\n2,b\n3,c\n4,d\"",
          "1,\"a\\\"\n2,\"\"b\n3,c\"",
          "1,\"a\\\"b\"",
          "id,note",
          "\n".repeat(200),
          ",",
          "");

  private static final List<String> BAD_CSV = List.of("bad,a", "1,\"open");

  private record Threads(Executor executor) implements SpareThreads {
    @Override
    public boolean isAnySpare() {
      return true;
    }

    @Override
    public boolean tryStart(Runnable work) {
      executor.execute(work);
      return true;
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void helpChangesNothingThatAReaderOfJsonGives(int seed) throws IOException {
    Random random = new Random(seed);
    assertSameWithHelp(
        JSON, text(random, "", "{\"id\":%s,\"note\":\"%s\"}", ODD_JSON, BAD_JSON), seed);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void helpChangesNothingThatAReaderOfCsvGives(int seed) throws IOException {
    Random random = new Random(seed);
    assertSameWithHelp(CSV, text(random, "id,note\n", "%s,%s", ODD_CSV, BAD_CSV), seed);
  }

  @Test
  void helpChangesNothingThatAReaderOfAnArrayGives() throws IOException {
    byte[] text =
        text(new Random(1), "[\n", "{\"id\":%s,\"note\":\"%s\"},", ODD_JSON, List.of("]\n["));
    assertSameWithHelp(JSON, text, 1);
  }

  @Test
  void damageThatWasReadAheadIsReportedInItsTurn() throws IOException {
    byte[] packed =
        gzip(text(new Random(1), "", "{\"id\":%s,\"note\":\"%s\"}", ODD_JSON, BAD_JSON));
    byte[] cut = Arrays.copyOf(packed, packed.length * 3 / 4);

    List<String> alone = read(JSON, cut, SpareThreads.NONE, 0);

    assertThat(alone).last().asString().startsWith("failed");
    assertThat(read(JSON, cut, new Threads(Runnable::run), 0)).isEqualTo(alone);
  }

  @Test
  void helpersParseMostOfALongFile() throws IOException {
    byte[] content = text(new Random(1), "", "%s,%s", List.of("1,a"), BAD_CSV);
    List<CountedLines> made = new ArrayList<>();
    TextReader.Factory readers =
        input -> {
          CountedLines lines = new CountedLines(input);
          made.add(lines);
          return new TextReader(input, "in", lines, lines, ALL);
        };
    try (TextReader reader =
        TextReader.open(
            new BytesFile(content),
            "in",
            null,
            Cursor.START,
            input -> readers.over(input).helpedBy(readers))) {
      reader.useThreads(new Threads(Runnable::run));
      int rows = 0;
      while (!reader.atEnd()) {
        rows += reader.next(Batch.ROWS, ReadProblems.REFUSED).size();
      }

      assertThat(rows).isEqualTo(RECORDS);
      assertThat(made.get(0).taken).isLessThan(RECORDS / 2);
    }
  }

  private static void assertSameWithHelp(RecordFormat format, byte[] text, int seed)
      throws IOException {
    byte[] content = seed % 3 == 0 ? gzip(text) : text;
    List<String> alone = read(format, content, SpareThreads.NONE, seed);

    assertThat(alone)
        .hasSizeGreaterThan(RECORDS / Batch.ROWS)
        .noneMatch(s -> s.startsWith("failed"));
    assertThat(read(format, content, new Threads(Runnable::run), seed)).isEqualTo(alone);
    assertThat(read(format, content, new Threads(work -> new Thread(work).start()), seed))
        .isEqualTo(alone);
  }

  /** Odd records are common in some files, and bad ones are rare in all. The start is plain. */
  private static byte[] text(
      Random random, String header, String plain, List<String> odd, List<String> bad) {
    String lineEnd = random.nextBoolean() ? "\n" : "\r\n";
    int oneOddIn = random.nextBoolean() ? 4 : 5000;
    StringBuilder text = new StringBuilder(header);
    for (int id = 0; id < RECORDS; id++) {
      if (id > 10_000 && random.nextInt(20_000) == 0) {
        text.append(bad.get(random.nextInt(bad.size())));
      } else if (id > 10_000 && random.nextInt(oneOddIn) == 0) {
        text.append(odd.get(random.nextInt(odd.size())));
      } else {
        int length = random.nextInt(40_000) == 0 ? 300_000 : random.nextInt(60);
        text.append(plain.formatted(id, "x".repeat(length)));
      }
      text.append(lineEnd);
    }
    return text.toString().getBytes(UTF_8);
  }

  /** All that a reader tells, in order, when now and then a batch's budget is short. */
  private static List<String> read(
      RecordFormat format, byte[] content, SpareThreads threads, int seed) throws IOException {
    List<String> told = new ArrayList<>();
    ReadProblems problems =
        new ReadProblems() {
          @Override
          public void malformed(String position, String record, String message) {
            told.add(position + record + message);
          }

          @Override
          public void unknownField(String name, String position) {
            told.add(position + name);
          }
        };
    Random random = new Random(seed);
    try (RecordReader reader = format.open(new BytesFile(content), "in", Cursor.START, ALL)) {
      reader.useThreads(threads);
      while (!reader.atEnd()) {
        Batch batch =
            reader.next(random.nextInt(12) == 0 ? 1 + random.nextInt(4000) : Batch.ROWS, problems);
        told.add(reader.cursor() + " " + reader.fingerprint(0) + " " + digest(batch));
      }
    } catch (SegueException e) {
      told.add("failed: " + e.getMessage());
    }
    return told;
  }

  private static int digest(Batch batch) {
    return IntStream.range(0, batch.size()).mapToObj(batch::row).toList().hashCode()
        ^ Arrays.hashCode(batch.origin().positions());
  }

  private static byte[] gzip(byte[] text) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(text);
    }
    return packed.toByteArray();
  }

  /** Takes each line as a row with no columns. */
  private static final class CountedLines implements TextRecords, RowDecoder {
    private final TextInput input;
    private int taken;
    private int flushed;

    CountedLines(TextInput input) {
      this.input = input;
    }

    @Override
    public boolean hasNext() throws IOException {
      while (input.peek(0) == '\n' || input.peek(0) == '\r') {
        input.skip(1);
      }
      return input.peek(0) >= 0;
    }

    @Override
    public BadRecord take() throws IOException {
      int length = 0;
      while (input.peek(length) > '\r') {
        length++;
      }
      input.takeSingleLineRecord(length);
      taken++;
      return null;
    }

    @Override
    public int size() {
      return taken - flushed;
    }

    @Override
    public Batch flush() {
      Batch batch = new Batch(List.of(), size());
      flushed = taken;
      return batch;
    }

    @Override
    public List<String> takeUnknownFields() {
      return List.of();
    }
  }
}
