package dev.segue.formats.parquet;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.segue.formats.Compression;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.ArrayType;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.LongVector;
import dev.segue.spi.vector.Vector;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetFileTest {
  @TempDir Path folder;

  @Test
  void readsTheTypesOfOtherWriters() throws IOException, SQLException {
    byte[] content =
        file(
            """
        select 255::utinyint a, 65535::usmallint b, 4294967295::uinteger c, 18446744073709551615::ubigint d,
        '1969-12-31 23:59:59.999999999'::timestamp_ns e, '2024-01-02 03:04:05.678'::timestamp_ms f,
        'f81d4fae-7dec-11d0-a765-00a0c91e6bf6'::uuid g, 'x'::enum('x', 'y') h, '[1]'::json i
        """);

    assertThat(ParquetBytes.footer(content).schema().toDdl())
        .isEqualTo(
            "a smallint, b int, c bigint, d decimal(20,0), e timestamp, f timestamp, g string, h string, i string");
    assertThat(ParquetBytes.read(content).rows)
        .containsExactly(
            "{'a':255,'b':65535,'c':4294967295,'d':18446744073709551615,'e':'1969-12-31T23:59:59.999999Z','f':'2024-01-02T03:04:05.678Z','g':'f81d4fae-7dec-11d0-a765-00a0c91e6bf6','h':'x','i':'[1]'}");
  }

  @Test
  void matchesNamesInAnyCaseAndWidensAtEveryDepth() throws IOException, SQLException {
    byte[] content =
        file(
            "select * from (values (1, [{'X': 2, 'y': 'a'}, null], {'old': 1}), (3, null, null)) t(ID, Items, s)");

    assertThat(
            read(
                    content,
                    "items array<struct<z: date, x: decimal(12,1)>>, id double, gone string, s struct<new: int>")
                .rows)
        .containsExactly("{'items':[{'x':2.0},null],'id':1.0,'s':{}}", "{'id':3.0}");
  }

  @Test
  void aValueThatDoesNotFitIsABadRecord() throws IOException, SQLException {
    byte[] content =
        file(
            "select * from (values ('2024-01-02', [1]), ('soon', []), (null, []), ('2024-01-03', [1, 300])) t(day, n)");

    Collected result = read(content, "day date, n array<tinyint>");

    assertThat(result.rows).containsExactly("{'day':'2024-01-02','n':[1]}", "{'n':[]}");
    assertThat(result.problems)
        .containsExactly(
            "in/a.parquet, row 2: column `day`: `soon` does not fit date in {'day':'soon','n':[]}",
            "in/a.parquet, row 4: column `n`: `300` does not fit tinyint in {'day':'2024-01-03','n':[1,300]}");
  }

  @Test
  void aMismatchNamesTheFileTheColumnAndBothTypes() throws IOException, SQLException {
    byte[] content = file("select true as flag");

    assertThatThrownBy(() -> read(content, "flag timestamp"))
        .hasMessageStartingWith(
            "in/a.parquet: column `flag`: it is stored as boolean, which cannot be read as timestamp.");
  }

  @Test
  void anUnsupportedColumnIsAnErrorOnlyIfUsed() throws IOException, SQLException {
    byte[] content = file("select 1 as id, interval 1 day as clock");

    assertThat(ParquetBytes.footer(content).unsupportedColumns()).containsOnlyKeys("clock");
    assertThat(ParquetBytes.read(content).rows).containsExactly("{'id':1}");
    assertThatThrownBy(() -> read(content, "clock string"))
        .hasMessageStartingWith(
            "in/a.parquet: column `clock`: the Parquet type INTERVAL is not supported.");
  }

  @Test
  void findsTheLeastTimestampInStatistics() throws IOException, SQLException {
    ParquetFile file =
        ParquetBytes.footer(
            file(
                "select make_timestamp(5000 * range) ts, ts::timestamp_ms ms, ts::timestamp_ns ns, null::timestamp unset, range n from range(1, 9)"));

    assertThat(Stream.of("TS", "ms", "ns").map(column -> file.leastTimestamp(0, column)))
        .containsOnly(OptionalLong.of(5000));
    assertThat(Stream.of("unset", "absent").map(column -> file.leastTimestamp(0, column)))
        .containsOnly(OptionalLong.of(Long.MAX_VALUE));
    assertThat(file.leastTimestamp(0, "n")).isEmpty();
  }

  @Test
  void readsOnlyThePagesAndColumnsThatItNeeds() throws IOException {
    StructType schema = TypeParser.parseSchema("used bigint, unused bigint");
    int rows = 1_500_000;
    Vector numbers =
        new LongVector(Primitive.BIGINT, rows, new Random(1).longs(rows).toArray(), null);
    byte[] content =
        ParquetBytes.write(
            schema, Compression.NONE, List.of(new Batch(List.of(numbers, numbers), rows)));
    ParquetFile file = ParquetBytes.footer(content);
    MemoryFile input = new MemoryFile(content);
    int last = file.rowGroups() - 1;
    List<Batch> batches = new ArrayList<>();

    file.read(
        input,
        last,
        file.rows(last) - 1,
        file.rows(last),
        new Projection(schema, Set.of(0), true),
        batches::add,
        new Collected(schema));

    assertThat(last).isPositive();
    assertThat(batches.get(0).row(0)).containsExactly(numbers.value(rows - 1), null);
    assertThat(requireNonNull(batches.get(0).origin()).describe(0))
        .isEqualTo("in/a.parquet, row 1500000");
    assertThat(input.bytesRead()).isLessThan(file.uncompressedBytes(last) / 4);
  }

  @ParameterizedTest
  @CsvSource({"2.4.8, 0001-01-01", "3.5.0, 0000-12-30"})
  void ancientDatesAreInTheCalendarOfTheSparkThatWroteThem(String version, String expected)
      throws IOException, SQLException {
    byte[] content =
        ParquetBytes.fromDuckDb(
            folder,
            "select date '1970-01-01' - 719164 d, d::timestamp wall, make_timestamptz(epoch_us(wall)) ts, date '1582-10-15' later",
            ", kv_metadata {'org.apache.spark.version': '" + version + "'}");

    assertThat(ParquetBytes.read(content).rows)
        .containsExactly(
            "{'d':'%1$s','wall':'0000-12-30T00:00:00Z','ts':'%1$sT00:00:00Z','later':'1582-10-15'}"
                .formatted(expected));
  }

  @Test
  void aFileWithoutRowsKeepsItsSchema() throws IOException {
    ParquetFile file =
        ParquetBytes.footer(ParquetBytes.write(RandomRows.SCHEMA, Compression.SNAPPY, List.of()));

    assertThat(file.schema()).isEqualTo(RandomRows.SCHEMA);
    assertThat(file.rowGroups()).isZero();
  }

  @Test
  void refusesToWriteAStructWithoutFields() {
    StructType schema = StructType.of(new Field("items", new ArrayType(StructType.EMPTY)));

    assertThatThrownBy(() -> new ParquetFileEncoder(Compression.NONE).check(schema))
        .hasMessageContaining("`items`")
        .hasMessageContaining("struct without fields");
  }

  private byte[] file(String query) throws IOException, SQLException {
    return ParquetBytes.fromDuckDb(folder, query, "");
  }

  private static Collected read(byte[] content, String schema) throws IOException {
    return ParquetBytes.read(content, TypeParser.parseSchema(schema));
  }

  @Test
  void readsATimeOfDayAsText() throws IOException, SQLException {
    byte[] content =
        file(
            "select unnest([time '09:30:00', time '23:59:59.25', time '24:00:00', null]) as clock");

    assertThat(ParquetBytes.read(content).rows)
        .containsExactly(
            "{'clock':'09:30:00'}", "{'clock':'23:59:59.25'}", "{'clock':'24:00:00'}", "{}");
  }

  @Test
  void readsArrowsDurationsInTheirOwnUnits() throws IOException, SQLException {
    // As pyarrow states n: int64, ns: duration[ns], all: list<duration[ms]>, s: duration[s].
    String arrowSchema =
"""
/////zABAAAQAAAAAAAKAAwABgAFAAgACgAAAAABBAAMAAAACAAIAAAABAAIAAAABAAAAAQAAADMAAAAiAAAADAA\
AAAEAAAAVP///wAAARIQAAAAFAAAAAQAAAAAAAAAAQAAAHMAAACC////AAAAAHz///8AAAEMFAAAABgAAAAEAAAA\
AQAAABAAAAADAAAAYWxsANj///+k////AAABEhAAAAAcAAAABAAAAAAAAAAEAAAAaXRlbQAAAAAEAAQABAAAAND/\
//8AAAESEAAAABwAAAAEAAAAAAAAAAIAAABucwAAAAAGAAgABgAGAAAAAAADABAAFAAIAAYABwAMAAAAEAAQAAAA\
AAABAhAAAAAcAAAABAAAAAAAAAABAAAAbgAAAAgADAAIAAcACAAAAAAAAAFAAAAA""";
    byte[] content =
        ParquetBytes.fromDuckDb(
            folder,
            "select 9000000::bigint n, n ns, [n] as \"all\", n s",
            ", kv_metadata {'ARROW:schema': '" + arrowSchema + "'}");

    assertThat(ParquetBytes.read(content).rows)
        .containsExactly("{'n':9000000,'ns':9000000,'all':[9000000],'s':9000000}");
    assertThat(
            read(
                    content,
                    "n interval second, ns interval second, `all` array<interval second>, s interval second")
                .rows)
        .containsExactly("{'n':'PT9S','ns':'PT0.009S','all':['PT2H30M'],'s':'PT2500H'}");
  }

  @Test
  void readsADecimalThatIsDeclaredTooWideWhereItsValuesFit() throws IOException {
    MessageType type =
        MessageTypeParser.parseMessageType(
            "message m { required binary amount (DECIMAL(76,38)); }");
    Path path = folder.resolve("wide.parquet");
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(path)).withType(type).build()) {
      byte[] digits = new BigDecimal("-12.5").setScale(38).unscaledValue().toByteArray();
      writer.write(new SimpleGroup(type).append("amount", Binary.fromConstantByteArray(digits)));
    }
    byte[] content = Files.readAllBytes(path);

    assertThat(ParquetBytes.read(content).rows).containsExactly("{'amount':'-12.5'}");
    assertThat(read(content, "amount decimal(5,2)").rows).containsExactly("{'amount':-12.50}");
  }
}
