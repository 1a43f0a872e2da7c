package dev.segue.api.internal;

import dev.segue.spi.text.Timestamps;
import dev.segue.spi.type.Field;
import dev.segue.spi.type.Primitive;
import dev.segue.spi.type.StructType;
import dev.segue.spi.vector.Batch;
import dev.segue.spi.vector.StructValue;
import dev.segue.spi.vector.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Rows laid out in columns, with numbers to the right. No value can steer the terminal. */
public final class TextTable {
  /** The width at which a cell is cut by default. */
  public static final int WIDEST_CELL = 100;

  private static final Set<Character.UnicodeScript> WIDE_SCRIPTS =
      Set.of(
          Character.UnicodeScript.HAN,
          Character.UnicodeScript.HANGUL,
          Character.UnicodeScript.HIRAGANA,
          Character.UnicodeScript.KATAKANA);

  private final StructType schema;
  private final List<List<String>> lines = new ArrayList<>();
  private final int[] widths;
  private final int widestCell;
  private final boolean showsKinds;

  /** With {@code showsKinds}, a first column says whether each row is a put or a delete. */
  public TextTable(StructType columns, boolean showsKinds, int widestCell) {
    this.showsKinds = showsKinds;
    this.widestCell = widestCell;
    schema =
        showsKinds
            ? StructType.of(new Field("", Primitive.STRING)).plus(columns.fields())
            : columns;
    widths = new int[schema.size()];
    add(schema.names());
  }

  public void add(Batch batch, int row) {
    List<@Nullable Object> cells = batch.row(row);
    if (showsKinds) {
      cells.add(0, batch.isDelete(row) ? "delete" : "put");
    }
    add(cells);
  }

  private void add(List<? extends @Nullable Object> values) {
    List<String> cells = new ArrayList<>();
    for (int column = 0; column < widths.length; column++) {
      cells.add(cellOf(textOf(values.get(column))));
      widths[column] = Math.max(widths[column], widthOf(cells.get(column)));
    }
    lines.add(cells);
  }

  @Override
  public String toString() {
    StringBuilder rule = new StringBuilder("+");
    for (int width : widths) {
      rule.append("-".repeat(width + 2)).append('+');
    }
    rule.append('\n');
    StringBuilder text = new StringBuilder().append(rule).append(lineOf(lines.get(0))).append(rule);
    for (List<String> cells : lines.subList(1, lines.size())) {
      text.append(lineOf(cells));
    }
    return text.append(rule).toString();
  }

  private String lineOf(List<String> cells) {
    StringBuilder line = new StringBuilder("|");
    for (int column = 0; column < widths.length; column++) {
      String cell = cells.get(column);
      String padding = " ".repeat(widths[column] - widthOf(cell));
      line.append(' ')
          .append(schema.type(column).isNumeric() ? padding + cell : cell + padding)
          .append(" |");
    }
    return line.append('\n').toString();
  }

  private static String textOf(@Nullable Object value) {
    if (value instanceof Instant time) {
      return Timestamps.format(Values.micros(time));
    } else if (value instanceof LocalDateTime time) {
      return Timestamps.format(Values.micros(time));
    } else if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    } else if (value instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof StructValue struct) {
      return joined(struct.values(), "{", "}");
    } else if (value instanceof List<?> items) {
      return joined(items, "[", "]");
    } else if (value instanceof Map<?, ?> map) {
      return joined(map.entrySet(), "{", "}");
    } else if (value instanceof Map.Entry<?, ?> entry) {
      return textOf(entry.getKey()) + " -> " + textOf(entry.getValue());
    }
    return value == null ? "NULL" : value.toString();
  }

  private static String joined(Collection<?> items, String opening, String closing) {
    return items.stream()
        .map(TextTable::textOf)
        .collect(Collectors.joining(", ", opening, closing));
  }

  private String cellOf(String text) {
    StringBuilder cell = new StringBuilder();
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      if (cell.length() >= widestCell) {
        return cell + "...";
      }
      cell.append(visible(text.codePointAt(at)));
    }
    return cell.toString();
  }

  private static String visible(int character) {
    int common = "\n\r\t".indexOf(character);
    if (common >= 0) {
      return "\\" + "nrt".charAt(common);
    }
    return switch (Character.getType(character)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          String.format("\\u%04x", character);
      default -> Character.toString(character);
    };
  }

  /** How many of a terminal's cells some text takes. */
  private static int widthOf(String text) {
    return text.codePoints().map(TextTable::widthOf).sum();
  }

  private static int widthOf(int character) {
    if (Character.getType(character) == Character.NON_SPACING_MARK) {
      return 0;
    }
    return Character.isSupplementaryCodePoint(character)
            || WIDE_SCRIPTS.contains(Character.UnicodeScript.of(character))
        ? 2
        : 1;
  }
}
