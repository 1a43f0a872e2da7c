package dev.segue.formats.avro;

import static org.assertj.core.api.Assertions.assertThat;

import dev.segue.formats.conversion.Conversions;
import dev.segue.spi.expression.TypeParser;
import dev.segue.spi.source.Projection;
import dev.segue.spi.source.SourceColumns;
import dev.segue.spi.type.StructType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Records are read by the columns of other versions of their schema. */
class AvroResolutionTest {
  private static final String CARD =
      "{'type':'record','name':'Card','fields':[{'name':'n','type':'int'}]}";
  private static final String BANK =
      "{'type':'record','name':'Bank','fields':[{'name':'n','type':'int'}]}";
  private static final String CASH =
      "{'type':'record','name':'Cash','fields':[{'name':'coins','type':'int'}]}";

  @ParameterizedTest
  @CsvSource({
    "long, double, 9007199254740993, true",
    "long, double, 9223372036854775807, true",
    "long, double, 9007199254740992, false",
    "long, float, -16777217, true",
    "int, float, 16777217, true",
    "int, float, 1000, false",
    "int, double, 2147483647, false"
  })
  void onlyADeclaredTypeRoundsAWholeNumber(
      String writer, String reader, String value, boolean isRounded) throws IOException {
    SourceColumns columns = AvroColumns.of(holding("'" + reader + "'"));
    ReaderSchema found = ReaderSchema.of(columns.notes());
    String written = holding("'" + writer + "'");
    String datum = "{'x':" + value + "}";

    assertThat(read(columns.schema(), found, written, datum).contains("would round"))
        .isEqualTo(isRounded);
    assertThat(read(columns.schema(), found.asHints(), written, datum)).doesNotContain("round");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      ['null',CARD]          | ['null',CARD,BANK]        | {'Card':{'n':1}} | {'member0':{'n':1}}
      ['null',BANK,CARD]     | [CARD,BANK]               | {'Card':{'n':1}} | {'member0':{'n':1}}
      CARD                   | [BANK,CARD]               | {'n':1}          | {'member1':{'n':1}}
      [BANK,CARD]            | CARD                      | {'Card':{'n':1}} | {'n':1}
      [BANK,CARD]            | CARD                      | {'Bank':{'n':1}} | no place for the Avro type `Bank`
      [BANK,CARD,CASH]       | [CARD,BANK]               | {'Cash':{'coins':1}} | no place for the Avro type `Cash`
      ['null',CASH]          | ['null',CARD]             | {'Cash':{'coins':1}} | no place for the Avro type `Cash`
      CARD                   | [BANK,{'type':'record','name':'Debit','aliases':['Card'],'fields':[{'name':'n','type':'int'}]}] | {'n':1} | {'member1':{'n':1}}
      CARD                   | [BANK,{'type':'record','name':'moved.Card','fields':[{'name':'n','type':'int'}]}] | {'n':1} | {'member1':{'n':1}}
      'int'                  | ['string','long']         | 1                | {'member1':1}
      ['boolean','int']      | 'long'                    | {'int':1}        | 1
      ['boolean','int']      | 'long'                    | {'boolean':true} | no place for the Avro type `boolean`
      {'type':'array','items':CARD} | {'type':'array','items':[BANK,CARD]} | [{'n':1}] | [{'member1':{'n':1}}]
      CARD | {'type':'record','name':'Card','fields':[{'name':'m','aliases':['n'],'type':'long'},{'name':'c','type':['string','null'],'default':'EUR'}]} | {'n':1} | {'m':1,'c':'EUR'}
      CARD | {'type':'record','name':'Card','fields':[{'name':'c','type':CASH,'default':{'coins':3}},{'name':'d','type':{'type':'int','logicalType':'date'},'default':1},{'name':'lax','type':'int','default':'x'}]} | {'n':1} | {'c':{'coins':3},'d':'1970-01-02'}
      {'type':'record','name':'Card','fields':[{'name':'m','aliases':['n'],'type':'int'}]} | CARD | {'m':1} | {'n':1}
      """)
  void aWritersValueTakesItsPlaceInTheReadersColumn(
      String writer, String reader, String datum, String expected) throws IOException {
    SourceColumns columns = AvroColumns.of(holding(reader));

    String read =
        read(
            columns.schema(),
            ReaderSchema.of(columns.notes()),
            holding(writer),
            "{'x':" + datum + "}");

    assertThat(read).contains(expected.startsWith("no place") ? expected : "[" + expected + "]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      [CASH,CARD]      | struct<member0:struct<n:int>,member1:struct<coins:int>> | {'Card':{'n':1}} | [{'member0':{'n':1}}]
      CARD             | struct<member0:struct<coins:int>,member1:struct<n:int>> | {'n':1}          | [{'member1':{'n':1}}]
      [BANK,CARD]      | struct<member0:struct<n:int>,member1:struct<n:int>>     | {'Card':{'n':1}} | [{'member1':{'n':1}}]
      ['string','int'] | struct<member0:int,member1:string>                      | {'string':'1'}   | [{'member1':'1'}]
      [CASH,CARD]      | struct<n:int>                                           | {'Card':{'n':1}} | [{'n':1}]
      [CASH,CARD]      | struct<n:int>                                           | {'Cash':{'coins':1}} | no place
      """)
  void declaredColumnsTakeABranchByItsShape(
      String writer, String type, String datum, String expected) throws IOException {
    assertThat(
            read(
                TypeParser.parseSchema("x " + type),
                ReaderSchema.NONE,
                holding(writer),
                "{'x':" + datum + "}"))
        .contains(expected);
  }

  @Test
  void versionsMergeAlikeInEitherOrder() throws IOException {
    String old =
        json(
            "{'type':'record','name':'r','fields':[{'name':'amt','type':'int'},{'name':'pay','type':CARD}]}");
    String newer =
        json(
            "{'type':'record','name':'r','fields':[{'name':'amount','aliases':['amt'],'type':'long'},{'name':'pay','type':[CARD,BANK]},{'name':'c','type':'string','default':'EUR'}]}");

    for (AvroColumns merged :
        List.of(new AvroColumns().add(old).add(newer), new AvroColumns().add(newer).add(old))) {
      SourceColumns columns = merged.columns();
      assertThat(columns.schema().toDdl())
          .isEqualTo(
              "amount bigint, pay struct<member0:struct<n:int>,member1:struct<n:int>>, c string");
      assertThat(
              read(
                  columns.schema(),
                  ReaderSchema.of(columns.notes()),
                  old,
                  "{'amt':5,'pay':{'n':1}}"))
          .isEqualTo("[5,{'member0':{'n':1}},'EUR']");
    }
  }

  @Test
  void aWholeSchemaMayBecomeAUnion() throws IOException {
    SourceColumns union = AvroColumns.of(json("[BANK,CARD]"));
    SourceColumns card = AvroColumns.of(json("CARD"));

    assertThat(read(union.schema(), ReaderSchema.of(union.notes()), json("CARD"), "{'n':1}"))
        .isEqualTo("[{'member1':{'n':1}}]");
    assertThat(
            read(
                card.schema(),
                ReaderSchema.of(card.notes()),
                json("[BANK,CARD]"),
                "{'Card':{'n':1}}"))
        .isEqualTo("[1]");
    assertThat(
            read(
                card.schema(),
                ReaderSchema.of(card.notes()),
                json("[BANK,CARD]"),
                "{'Bank':{'n':1}}"))
        .contains("no place");
  }

  @Test
  void aWideDecimalIsReadWhereItFitsAndRoundedOnlyOnRequest() throws IOException {
    String connects = holding("{'type':'bytes','logicalType':'decimal','precision':64,'scale':2}");
    String widest = holding("{'type':'bytes','logicalType':'decimal','precision':77,'scale':38}");
    StructType narrowed = AvroColumns.of(widest).schema();

    assertThat(AvroColumns.of(connects).schema().toDdl()).isEqualTo("x decimal(38,2)");
    assertThat(
            new AvroColumns()
                .add(connects)
                .add(connects.replace(":2", ":4"))
                .columns()
                .schema()
                .toDdl())
        .isEqualTo("x decimal(38,4)");
    assertThat(
            read(
                AvroColumns.of(connects).schema(),
                ReaderSchema.NONE,
                connects,
                "{'x':'" + "A".repeat(17) + "'}"))
        .contains("does not fit decimal(38,2)");
    assertThat(narrowed.toDdl()).isEqualTo("x decimal(38,18)");
    assertThat(read(narrowed, ReaderSchema.NONE, widest, "{'x':'A'}"))
        .contains("does not fit", "`schema`");
    assertThat(
            read(TypeParser.parseSchema("x decimal(9,1)"), ReaderSchema.NONE, widest, "{'x':'A'}"))
        .isEqualTo("[0.0]");
    assertThat(read(TypeParser.parseSchema("x string"), ReaderSchema.NONE, widest, "{'x':'A'}"))
        .isEqualTo("['0." + "0".repeat(36) + "65']");
  }

  @Test
  void everyFieldThatIsLeftOutIsNamed() {
    AvroDecoder decoder =
        new AvroDecoder(
            Projection.all(TypeParser.parseSchema("x array<struct<m:int>>")), ReaderSchema.NONE);

    assertThat(decoder.decode(holding("{'type':'array','items':CARD}"), new byte[] {0}, 0, 1))
        .isNull();
    assertThat(decoder.takeUnknownFields()).containsExactly("x.n");
    assertThat(AvroColumns.of(holding("{'type':'array','items':'r'}")).unsupported())
        .containsEntry("x", "the Avro record `r` is recursive");
  }

  private static String holding(String type) {
    return json("{'type':'record','name':'r','fields':[{'name':'x','type':" + type + "}]}");
  }

  private static String json(String text) {
    return text.replace("CARD", CARD)
        .replace("BANK", BANK)
        .replace("CASH", CASH)
        .replace('\'', '"');
  }

  /** The row, or else what is wrong with it. */
  private static String read(StructType columns, ReaderSchema reader, String writer, String datum)
      throws IOException {
    Schema schema = new Schema.Parser().parse(writer);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new GenericDatumWriter<>(schema)
        .write(
            new GenericDatumReader<>(schema)
                .read(null, DecoderFactory.get().jsonDecoder(schema, json(datum))),
            EncoderFactory.get().directBinaryEncoder(bytes, null));
    AvroDecoder decoder = new AvroDecoder(Projection.all(columns), reader);
    String problem = decoder.decode(writer, bytes.toByteArray(), 0, bytes.size());
    return problem != null
        ? problem
        : Conversions.describe(decoder.flush().row(0)).replace('"', '\'');
  }
}
