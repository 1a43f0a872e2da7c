package dev.segue.expressions;

import dev.segue.expressions.accumulator.AggregateBuiltins;
import dev.segue.expressions.function.FunctionDefinition;
import dev.segue.expressions.function.format.AvroBuiltins;
import dev.segue.expressions.function.format.CsvBuiltins;
import dev.segue.expressions.function.json.JsonBuiltins;
import dev.segue.expressions.function.nested.ArrayBuiltins;
import dev.segue.expressions.function.nested.GeneratorBuiltins;
import dev.segue.expressions.function.nested.LambdaBuiltins;
import dev.segue.expressions.function.nested.MapBuiltins;
import dev.segue.expressions.function.nested.NestedBuiltins;
import dev.segue.expressions.function.number.BitBuiltins;
import dev.segue.expressions.function.number.MathBuiltins;
import dev.segue.expressions.function.number.NumberBuiltins;
import dev.segue.expressions.function.number.RandomBuiltins;
import dev.segue.expressions.function.operator.ConditionalBuiltins;
import dev.segue.expressions.function.operator.ConversionBuiltins;
import dev.segue.expressions.function.operator.OperatorBuiltins;
import dev.segue.expressions.function.text.BytesBuiltins;
import dev.segue.expressions.function.text.EditingBuiltins;
import dev.segue.expressions.function.text.FormattingBuiltins;
import dev.segue.expressions.function.text.HashBuiltins;
import dev.segue.expressions.function.text.PatternBuiltins;
import dev.segue.expressions.function.text.SpellingBuiltins;
import dev.segue.expressions.function.text.TextBuiltins;
import dev.segue.expressions.function.text.UrlBuiltins;
import dev.segue.expressions.function.time.CalendarBuiltins;
import dev.segue.expressions.function.time.TimeBuiltins;
import dev.segue.expressions.function.time.TimeConstructorBuiltins;
import dev.segue.expressions.statistics.StatisticsBuiltins;
import java.util.List;

/**
 * The built-in functions by subject, in the reference's order. A family's classes load when it is
 * first used.
 */
enum Family {
  OPERATORS("Operators"),
  CONDITIONS("Nulls and conditions"),
  CONVERSIONS("Conversions"),
  NUMBERS("Numbers"),
  MATHEMATICS("Mathematics"),
  BITS("Bits"),
  RANDOM("Random values"),
  TEXT("Text"),
  EDITING("Editing text"),
  SPELLING("Comparing and checking text"),
  PATTERNS("Patterns"),
  FORMATTING("Formatting"),
  BYTES("Bytes"),
  HASHES("Hashes"),
  URLS("URLs"),
  TIME("Time"),
  CALENDAR("The calendar"),
  MAKING_TIMES("Making times"),
  NESTED("Arrays, maps and structs"),
  ARRAYS("Arrays"),
  MAPS("Maps"),
  LAMBDAS("Lambdas"),
  JSON("JSON"),
  CSV("CSV"),
  AVRO("Avro"),
  GENERATORS("Generators"),
  WINDOWS("Windows"),
  AGGREGATES("Aggregates"),
  STATISTICS("Statistics"),
  OVER("Before `over`");

  private final String heading;

  Family(String heading) {
    this.heading = heading;
  }

  String heading() {
    return heading;
  }

  List<? extends FunctionDefinition> members() {
    return switch (this) {
      case OPERATORS -> OperatorBuiltins.ALL;
      case CONDITIONS -> ConditionalBuiltins.ALL;
      case CONVERSIONS -> ConversionBuiltins.ALL;
      case NUMBERS -> NumberBuiltins.ALL;
      case MATHEMATICS -> MathBuiltins.ALL;
      case BITS -> BitBuiltins.ALL;
      case RANDOM -> RandomBuiltins.ALL;
      case TEXT -> TextBuiltins.ALL;
      case EDITING -> EditingBuiltins.ALL;
      case SPELLING -> SpellingBuiltins.ALL;
      case PATTERNS -> PatternBuiltins.ALL;
      case FORMATTING -> FormattingBuiltins.ALL;
      case BYTES -> BytesBuiltins.ALL;
      case HASHES -> HashBuiltins.ALL;
      case URLS -> UrlBuiltins.ALL;
      case TIME -> TimeBuiltins.ALL;
      case CALENDAR -> CalendarBuiltins.ALL;
      case MAKING_TIMES -> TimeConstructorBuiltins.ALL;
      case NESTED -> NestedBuiltins.ALL;
      case ARRAYS -> ArrayBuiltins.ALL;
      case MAPS -> MapBuiltins.ALL;
      case LAMBDAS -> LambdaBuiltins.ALL;
      case JSON -> JsonBuiltins.ALL;
      case CSV -> CsvBuiltins.ALL;
      case AVRO -> AvroBuiltins.ALL;
      case GENERATORS -> GeneratorBuiltins.ALL;
      case WINDOWS -> StepBuiltins.WINDOWS;
      case AGGREGATES -> AggregateBuiltins.ALL;
      case STATISTICS -> StatisticsBuiltins.ALL;
      case OVER -> StepBuiltins.OVER;
    };
  }
}
