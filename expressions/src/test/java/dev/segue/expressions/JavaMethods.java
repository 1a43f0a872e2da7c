package dev.segue.expressions;

import dev.segue.expressions.function.FunctionDescription;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;

/**
 * Writes the classes from which the Java API's {@code Functions} inherits a method for each
 * function.
 */
final class JavaMethods {
  /** A class, which extends the one before it. There are several only to keep them short. */
  record Part(String name, String subject, List<Family> families) {}

  static final List<Part> PARTS =
      List.of(
          new Part(
              "WindowFunctions",
              "windows, and for what stands before {@link Column#over}",
              List.of(Family.WINDOWS, Family.OVER)),
          new Part(
              "StatisticalFunctions", "the aggregates of statistics", List.of(Family.STATISTICS)),
          new Part("AggregateFunctions", "the other aggregates", List.of(Family.AGGREGATES)),
          new Part(
              "CalendarFunctions",
              "the calendar, and for making times",
              List.of(Family.CALENDAR, Family.MAKING_TIMES)),
          new Part("TimeFunctions", "dates and times, which are in UTC", List.of(Family.TIME)),
          new Part(
              "BytesFunctions",
              "bytes, hashes, URLs and formats",
              List.of(
                  Family.BYTES,
                  Family.HASHES,
                  Family.URLS,
                  Family.FORMATTING,
                  Family.JSON,
                  Family.CSV,
                  Family.AVRO)),
          new Part(
              "EditingFunctions",
              "editing, comparing and checking text",
              List.of(Family.EDITING, Family.SPELLING)),
          new Part("TextFunctions", "text and patterns", List.of(Family.TEXT, Family.PATTERNS)),
          new Part("MathFunctions", "mathematics", List.of(Family.MATHEMATICS)),
          new Part(
              "NumberFunctions",
              "numbers, bits and random values",
              List.of(Family.NUMBERS, Family.BITS, Family.RANDOM)),
          new Part(
              "CollectionFunctions",
              "arrays, maps, structs, lambdas and generators",
              List.of(
                  Family.NESTED, Family.ARRAYS, Family.MAPS, Family.LAMBDAS, Family.GENERATORS)),
          new Part(
              "ConditionalFunctions",
              "nulls and conditions",
              List.of(Family.OPERATORS, Family.CONDITIONS, Family.CONVERSIONS)));

  private record Parameter(String type, String name) {
    String declaration() {
      return (type.equals("Name") ? "String" : type.equals("Object") ? "@Nullable Object" : type)
          + " "
          + name;
    }

    String argument() {
      return type.equals("Name")
          ? "Column.named(" + name + ")"
          : type.contains("Operator<") ? "Lambdas.of(" + name + ")" : name;
    }
  }

  private JavaMethods() {}

  static String source(Part part) {
    int place = PARTS.indexOf(part);
    String methods =
        part.families().stream()
            .flatMap(family -> family.members().stream())
            .map(definition -> methods(definition.description()))
            .collect(Collectors.joining());
    String imports =
        Stream.of(
                "java.util.function.BinaryOperator",
                "java.util.function.UnaryOperator",
                "org.jspecify.annotations.Nullable")
            .filter(type -> methods.contains(type.substring(type.lastIndexOf('.') + 1)))
            .map(type -> "import " + type + ";\n")
            .collect(Collectors.joining());
    return """
        // FunctionReferenceTest writes this file from the functions' definitions.
        package dev.segue.api;

        import static dev.segue.api.Column.call;

        %s
        /** The part of {@link Functions} for %s. */
        public abstract sealed class %s %s permits %s {
          %3$s() {}
        %s}
        """
        .formatted(
            imports,
            part.subject(),
            part.name(),
            place == 0 ? "" : "extends " + PARTS.get(place - 1).name(),
            place + 1 < PARTS.size() ? PARTS.get(place + 1).name() : "Functions",
            methods);
  }

  private static String methods(FunctionDescription function) {
    StringBuilder methods = new StringBuilder();
    List<String> names = function.allNames().stream().filter(SourceVersion::isName).toList();
    List<String> forms =
        Stream.of(function.java().split("; "))
            .filter(form -> !form.isEmpty())
            .flatMap(form -> form.equals("*") ? spelledBy(function).stream() : Stream.of(form))
            .toList();
    for (String name : names) {
      for (String form : forms) {
        // A method may stand alone in an editor, where a summary that leans on the row above says
        // nothing.
        boolean leans = function.summary().matches("(The same|The greatest\\.|Those of|Its ).*");
        String comment =
            !name.equals(names.get(0))
                ? "The same as `" + names.get(0) + "`."
                : leans || !form.equals(forms.get(0))
                    ? "SQL's `" + function.signature() + "`."
                    : function.summary();
        methods
            .append("\n/** ")
            .append(comment.replaceAll("`([^`]+)`", "{@code $1}"))
            .append(" */\n")
            .append(method(name, form));
      }
    }
    return methods.toString();
  }

  /** The parameter lists that a signature such as {@code f(a[, b])} or {@code f(a, ...)} spells. */
  private static List<String> spelledBy(FunctionDescription function) {
    Matcher call =
        Pattern.compile(Pattern.quote(function.allNames().get(0)) + "\\(([^)]*)\\)")
            .matcher(function.signature());
    if (!call.lookingAt()) {
      return List.of();
    }
    if (call.group(1).contains("...")) {
      return List.of("Column... values");
    }
    List<String> forms = new ArrayList<>();
    List<String> parameters = new ArrayList<>();
    for (String optional : call.group(1).split("\\[", -1)) {
      Pattern.compile("\\w+")
          .matcher(optional)
          .results()
          .forEach(
              name ->
                  parameters.add((parameters.isEmpty() ? "Column " : "Object ") + name.group()));
      forms.add(String.join(", ", parameters));
    }
    return forms;
  }

  private static String method(String name, String form) {
    String declared = "String column, String... more";
    String arguments = ", (Object[]) Column.named(column, more)";
    if (!form.equals("Names")) {
      List<Parameter> parameters =
          Stream.of(form.split(", "))
              .filter(each -> !each.isEmpty())
              .map(each -> new Parameter(each.split(" ")[0], each.split(" ")[1]))
              .toList();
      declared = parameters.stream().map(Parameter::declaration).collect(Collectors.joining(", "));
      arguments =
          form.contains("...")
              ? ", " + flattened(parameters)
              : parameters.stream()
                  .map(each -> ", " + each.argument())
                  .collect(Collectors.joining());
    }
    return "public static Column %s(%s) { return call(\"%1$s\"%s); }\n"
        .formatted(name, declared, arguments);
  }

  /** Arguments, of which the last is an array, as one array. */
  private static String flattened(List<Parameter> parameters) {
    String text = parameters.get(parameters.size() - 1).name();
    for (int i = parameters.size() - 2; i >= 0; i--) {
      text = "Column.prepend(" + parameters.get(i).argument() + ", " + text + ")";
    }
    return parameters.size() == 1 ? "(Object[]) " + text : text;
  }
}
