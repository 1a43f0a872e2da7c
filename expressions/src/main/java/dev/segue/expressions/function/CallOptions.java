package dev.segue.expressions.function;

import dev.segue.spi.error.Names;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.text.DatePatterns;
import dev.segue.spi.type.MapType;
import dev.segue.spi.type.Primitive;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The map of options that a function of a format takes last. Their names ignore letter case. */
public final class CallOptions {
  private final CallSite call;
  private final Map<String, String> values = new HashMap<>();

  /** Reads an argument, if the call has it, and refuses a name that is not known. */
  public CallOptions(CallSite call, int index, String... known) {
    this.call = call;
    if (index < call.size()
        && call.constant(index, new MapType(Primitive.STRING, Primitive.STRING))
            instanceof Map<?, ?> given) {
      given.forEach(
          (key, value) ->
              values.put(
                  spelling("option", key.toString(), List.of(known)), String.valueOf(value)));
    }
  }

  public String text(String name, String otherwise) {
    return values.getOrDefault(name, otherwise);
  }

  public @Nullable String text(String name) {
    return values.get(name);
  }

  public boolean flag(String name, boolean otherwise) {
    return spelling("value", text(name, String.valueOf(otherwise)), List.of("true", "false"))
        .equals("true");
  }

  /** Whether the {@code mode} stops the query at a value that does not parse. */
  public boolean failsFast(String otherwise) {
    return spelling("mode", text("mode", otherwise), List.of("permissive", "failfast"))
        .equals("failfast");
  }

  public @Nullable DatePatterns pattern(String name) {
    String pattern = text(name);
    try {
      return pattern == null ? null : DatePatterns.of(pattern, ZoneOffset.UTC);
    } catch (SegueException e) {
      throw e.within("`" + name + "`");
    }
  }

  private String spelling(String kind, String written, List<String> known) {
    return known.stream()
        .filter(written::equalsIgnoreCase)
        .findAny()
        .orElseThrow(() -> call.error(Names.unknown(kind, written, known).detail()));
  }
}
