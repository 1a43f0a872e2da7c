package dev.segue.formats.avro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.formats.parquet.Collected;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.type.StructType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.Encoder;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroDecoderTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      ['null','string'] | {'string':'a'} | string | 'a'
      ['int','long'] | {'int':3} | bigint | 3
      ['float','null','double'] | {'float':1.5} | double | 1.5
      ['null','int','string'] | {'string':'a'} | struct<member0:int,member1:string> | {'member1':'a'}
      {'type':'enum','name':'e','symbols':['A','B']} | 'B' | string | 'B'
      {'type':'fixed','name':'f','size':2} | 'ab' | binary | 'YWI='
      {'type':'int','logicalType':'date'} | 1 | date | '1970-01-02'
      {'type':'long','logicalType':'local-timestamp-millis'} | 1 | timestamp | '1970-01-01T00:00:00.001Z'
      {'type':'long','logicalType':'timestamp-nanos'} | -1 | timestamp | '1969-12-31T23:59:59.999999Z'
      {'type':'bytes','logicalType':'decimal','precision':4,'scale':2} | 'ÿ' | decimal(4,2) | -0.01
      {'type':'bytes','logicalType':'decimal','precision':30,'scale':1} | 'A' | decimal(30,1) | 6.5
      {'type':'map','values':{'type':'array','items':'boolean'}} | {'k':[true],'l':[]} | map<string,array<boolean>> | {'k':[true],'l':[]}
      """)
  void mapsTypesAsSparkDoes(String avroType, String datum, String type, String expected)
      throws IOException {
    String schema = record("{'name':'x','type':" + avroType + "},{'name':'last','type':'int'}");
    byte[] bytes = encode(schema, "{'x':" + datum + ",'last':7}");
    StructType columns = AvroColumns.of(schema).schema();

    assertThat(columns.type(0)).hasToString(type);
    assertThat(decode(columns, schema, bytes)).containsExactly("{'x':" + expected + ",'last':7}");
    assertThat(decode(TypeParser.parseSchema("last int"), schema, bytes))
        .containsExactly("{'last':7}");
  }

  @Test
  void badRecordsLeaveNoTraceAmongThoseOfOtherSchemas() throws IOException {
    String old =
        record(
            "{'name':'tags','type':{'type':'array','items':'string'}},{'name':'N','type':'string'}");
    String current = record("{'name':'n','type':'int'}");
    StructType columns = TypeParser.parseSchema("n bigint, tags array<string>");
    AvroDecoder decoder = new AvroDecoder(Projection.all(columns), ReaderSchema.NONE);
    byte[] misfit = encode(old, "{'tags':['bad'],'N':'x'}");
    byte[] sound = encode(old, "{'tags':['a'],'N':'1'}");

    assertThat(decoder.decode(old, misfit, 0, misfit.length))
        .isEqualTo("column `n`: `x` does not fit bigint");
    assertThat(decoder.decode(old, misfit, 0, misfit.length - 1))
        .endsWith("a record ends before its values do");
    assertThat(decoder.decode(current, misfit, 0, misfit.length))
        .endsWith("bytes follow the end of the record");
    assertThat(decoder.decode(record("{'name':'n','type':'boolean'}"), sound, 0, 1))
        .startsWith("column `n`: it is stored as boolean");
    assertThat(decoder.decode("{", sound, 0, 1)).startsWith("the Avro schema is not valid");
    assertThat(decoder.decode(old, sound, 0, sound.length)).isNull();
    assertThat(decoder.decode(current, new byte[] {9, 4}, 1, 1)).isNull();

    Collected collected = new Collected(columns);
    collected.accept(decoder.flush());
    assertThat(collected.rows).containsExactly("{'n':1,'tags':['a']}", "{'n':2}");
    assertThat(decoder.size()).isZero();
  }

  @Test
  void aRecursiveColumnIsLeftOutAndItsDepthIsLimited() {
    String schema = record("{'name':'next','type':['null','r']},{'name':'n','type':'int'}");
    StructType columns = AvroColumns.of(schema).schema();
    byte[] endless = new byte[1000];
    Arrays.fill(endless, (byte) 2);

    assertThat(decode(columns, schema, new byte[] {2, 0, 4, 6})).containsExactly("{'n':3}");
    assertThat(
            new AvroDecoder(Projection.all(columns), ReaderSchema.NONE)
                .decode(schema, endless, 0, endless.length))
        .endsWith("limit of 200 levels of nesting");
  }

  @Test
  void aFewBytesCannotUnfoldIntoAHugeArray() {
    String schema = record("{'name':'x','type':{'type':'array','items':'null'}}");
    StructType columns = TypeParser.parseSchema("x array<bigint>");
    byte[] aMillion = {(byte) 0x80, (byte) 0x89, 0x7a, 0};

    assertThat(decode(columns, schema, new byte[] {4, 0})).containsExactly("{'x':[null,null]}");
    assertThat(
            new AvroDecoder(Projection.all(columns), ReaderSchema.NONE)
                .decode(schema, aMillion, 0, 4))
        .endsWith("the limit of 1024 items that take no bytes");
  }

  private static String record(String fields) {
    return ("{'type':'record','name':'r','fields':[" + fields + "]}").replace('\'', '"');
  }

  private static List<String> decode(StructType columns, String schema, byte[] bytes) {
    AvroDecoder decoder = new AvroDecoder(Projection.all(columns), ReaderSchema.NONE);
    assertThat(decoder.decode(schema, bytes, 0, bytes.length)).isNull();
    Collected collected = new Collected(columns);
    collected.accept(decoder.flush());
    return collected.rows;
  }

  private static byte[] encode(String schemaJson, String datum) throws IOException {
    Schema schema = new Schema.Parser().parse(schemaJson);
    Object value =
        new GenericDatumReader<>(schema)
            .read(null, DecoderFactory.get().jsonDecoder(schema, datum.replace('\'', '"')));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Encoder encoder = EncoderFactory.get().directBinaryEncoder(out, null);
    new GenericDatumWriter<>(schema).write(value, encoder);
    return out.toByteArray();
  }
}
