package dev.segue.planner.jobfile;

import dev.segue.spi.error.Limits;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.PlainScalars;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;

/** Turns YAML's tree into a job's, keeping each key's line and each scalar's text. */
final class YamlTree {

  private static final String MERGE_KEY = "<<";

  /** The keys whose values are constants that take their type from YAML. */
  private static final Set<String> CONSTANTS = Set.of("params", "vars", "fillNa");

  private static final Set<String> OLD_BOOLEANS = Set.of("yes", "no", "on", "off");

  private final String file;
  private final Consumer<String> warnings;
  private long bytes;
  private int furthestLine;

  private YamlTree(String file, Consumer<String> warnings) {
    this.file = file;
    this.warnings = warnings;
  }

  /** Reads the one document of a file. */
  static Node parse(String text, String file, Consumer<String> warnings) {
    try {
      return new YamlTree(file, warnings).document(text);
    } catch (YamlEngineException e) {
      throw YamlAdvice.explain(e, text, file);
    }
  }

  private Node document(String text) {
    LoadSettings settings =
        LoadSettings.builder()
            .setBufferSize(text.length() + 2)
            .setSchema(new FailsafeSchema())
            .setAllowNonScalarKeys(true)
            .setMaxAliasesForCollections(Integer.MAX_VALUE)
            .build();
    Node root = new Node.Scalar(null, "", false, new Location(file, 1));
    for (Composer documents = new Composer(settings, new CheckedParser(settings, text));
        documents.hasNext(); ) {
      org.snakeyaml.engine.v2.nodes.Node document = documents.next();
      Node next = convert(document, "", locate(document.getStartMark()), 0);
      if (!root.isNull() && !next.isNull()) {
        throw new SegueException(
                "a second document starts here, but a file holds one job. Remove the `---` before it.")
            .at(next.location());
      }
      root = next.isNull() ? root : next;
    }
    return root;
  }

  /**
   * An alias is converted wherever it stands, so it counts against the limits as if it were written
   * out.
   */
  private Node convert(
      org.snakeyaml.engine.v2.nodes.Node yaml, String key, Location location, int depth) {
    checkDepth(depth, location);
    furthestLine = Math.max(furthestLine, location.line());
    bytes += 1 + (yaml instanceof ScalarNode scalar ? scalar.getValue().length() : 0);
    if (bytes > 2L * Limits.JOB_FILE_BYTES) {
      throw new SegueException(
              "its aliases make this job larger than 1 MiB, the limit for a job file.")
          .at(new Location(file, furthestLine));
    } else if (yaml instanceof MappingNode map) {
      return map(map, key, location, depth);
    } else if (yaml instanceof SequenceNode list) {
      return list(list, location, depth);
    }
    ScalarNode scalar = (ScalarNode) yaml;
    Location start = key.equals(StreamLoader.SQL) ? firstLineOf(scalar) : location;
    return scalar.isPlain() && scalar.isResolved()
        ? PlainScalars.read(scalar.getValue(), start)
        : new Node.Scalar(scalar.getValue(), scalar.getValue(), false, start);
  }

  /** The text of a block starts on the line after its bar. */
  private Location firstLineOf(ScalarNode scalar) {
    boolean isBlock =
        scalar.getScalarStyle() == ScalarStyle.LITERAL
            || scalar.getScalarStyle() == ScalarStyle.FOLDED;
    return new Location(file, locate(scalar.getStartMark()).line() + (isBlock ? 1 : 0));
  }

  private Node list(SequenceNode list, Location location, int depth) {
    List<Node> items = new ArrayList<>();
    for (org.snakeyaml.engine.v2.nodes.Node item : list.getValue()) {
      items.add(convert(item, "", locate(item.getStartMark()), depth + 1));
      if (list.getFlowStyle() == FlowStyle.FLOW
          && items.size() < list.getValue().size()
          && item instanceof ScalarNode text
          && isOpenEnded(text)) {
        throw cutAtComma("", text);
      }
    }
    return new Node.Items(items, location);
  }

  private Node map(MappingNode map, String owner, Location location, int depth) {
    Map<String, Node> entries = new LinkedHashMap<>();
    String previousKey = "";
    ScalarNode previousValue = null;
    for (NodeTuple entry : map.getValue()) {
      Location place = locate(entry.getKeyNode().getStartMark());
      ScalarNode name = nameOf(entry, place);
      String key = name.getValue();
      if (map.getFlowStyle() == FlowStyle.FLOW
          && previousValue != null
          && continues(previousValue, name, entry)) {
        throw cutAtComma(previousKey, previousValue);
      }
      bytes += key.length();
      Node earlier = entries.put(key, convert(entry.getValueNode(), key, place, depth + 1));
      if (earlier != null) {
        throw new SegueException(
                "the key `"
                    + key
                    + "` is repeated: it is also on line "
                    + earlier.location().line()
                    + ". Keep one of them.")
            .at(place);
      }
      previousKey = key;
      previousValue =
          entry.getValueNode() instanceof ScalarNode value && isUnquoted(value) ? value : null;
      if (previousValue != null) {
        warnIfDoubtful(owner, previousValue);
      }
    }
    return new Node.Entries(merged(entries), location);
  }

  /** Warns of what older YAML readers take for a number or a boolean. */
  private void warnIfDoubtful(String owner, ScalarNode constant) {
    String text = constant.getValue();
    boolean digits = PlainScalars.hasLeadingZero(text);
    if (!digits && !OLD_BOOLEANS.contains(text.toLowerCase(Locale.ROOT))) {
      return;
    }
    if (owner.equals("withColumn")) {
      warnings.accept(
          locate(constant.getStartMark())
              + ": `"
              + text
              + "` is read as "
              + (digits ? "a number" : "a column's name")
              + ". For text, put it in both kinds of quotes: \"'"
              + text
              + "'\".");
    } else if (CONSTANTS.contains(owner)) {
      String other =
          digits ? "drop the leading zeros for a number" : "write `true` or `false` for a boolean";
      warnings.accept(
          locate(constant.getStartMark())
              + ": `"
              + text
              + "` is read as text. Put it in quotes to say so, or "
              + other
              + ".");
    }
  }

  private static ScalarNode nameOf(NodeTuple entry, Location location) {
    if (!(entry.getKeyNode() instanceof ScalarNode name)) {
      throw new SegueException(
              "a key must be text. If this is a value that starts with `{` or `[`, put it in quotes.")
          .at(location);
    }
    String key = name.getValue();
    if (key.startsWith("\u00A0")) {
      throw new SegueException(YamlAdvice.NO_BREAK_SPACE).at(location);
    } else if (name.isPlain() && hasNoColon(entry) && key.matches("[\\w.-]+:[^/0-9].*")) {
      throw new SegueException(
              "YAML needs a space after the colon in `"
                  + key.substring(0, key.indexOf(':') + 1)
                  + "`.")
          .at(location);
    }
    return name;
  }

  /** Applies {@code <<: *defaults}. A map's own keys win. */
  private static Map<String, Node> merged(Map<String, Node> entries) {
    Node merge = entries.remove(MERGE_KEY);
    if (merge != null) {
      for (Node base : merge instanceof Node.Items list ? list.items() : List.of(merge)) {
        if (!(base instanceof Node.Entries map)) {
          throw new SegueException("`<<` takes a map, or an alias of one.").at(merge.location());
        }
        map.entries().forEach(entries::putIfAbsent);
      }
    }
    return entries;
  }

  private static void checkDepth(int depth, Location location) {
    if (depth > Limits.NESTING_LEVELS) {
      throw new SegueException(
              "this is nested deeper than the limit of " + Limits.NESTING_LEVELS + " levels.")
          .at(location);
    }
  }

  /** Whether a key inside braces is really the rest of the value before it. */
  private static boolean continues(ScalarNode previous, ScalarNode key, NodeTuple entry) {
    return hasNoColon(entry)
        || isOpenEnded(key)
        || (isOpenEnded(previous) && !key.getValue().matches("[\\w.-]+"));
  }

  private static boolean hasNoColon(NodeTuple entry) {
    return entry.getValueNode() instanceof ScalarNode absent
        && absent.isPlain()
        && absent.getValue().isEmpty()
        && absent.getStartMark().map(YamlTree::followsNoColon).orElse(false);
  }

  /** An absent value is marked just after its key's colon, if there is one. */
  private static boolean followsNoColon(Mark mark) {
    return mark.getPointer() == 0 || mark.getBuffer()[mark.getPointer() - 1] != ':';
  }

  /** Whether unquoted text ends inside a parenthesis, a type's angle bracket or an SQL string. */
  private static boolean isOpenEnded(ScalarNode scalar) {
    if (!isUnquoted(scalar)) {
      return false;
    }
    String text = scalar.getValue();
    int open = 0;
    boolean inString = false;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\'' && (inString || !Character.isLetterOrDigit(text.charAt(i - 1)))) {
        inString = !inString;
      } else if (!inString && (c == '(' || c == ')')) {
        open += c == '(' ? 1 : -1;
      }
    }
    return open > 0 || inString || text.lastIndexOf("struct<") > text.lastIndexOf('>');
  }

  private static boolean isUnquoted(ScalarNode scalar) {
    return scalar.isPlain() && !scalar.getValue().isEmpty();
  }

  private SegueException cutAtComma(String key, ScalarNode value) {
    String text = value.getValue();
    String what = key.isEmpty() ? "`" + text + "`" : "the value of `" + key + "`";
    return new SegueException("YAML cut " + what + " at its comma. Put the whole value in quotes.")
        .withNote(
            "Inside [ ] and { }, a comma ends unquoted text. Write \"f(a, b)\" for one value, and [a, b] for a list.")
        .at(locate(value.getStartMark()));
  }

  private Location locate(Optional<Mark> mark) {
    return new Location(file, mark.orElseThrow().getLine() + 1);
  }

  /**
   * Refuses what the tree would no longer show, such as the tag in {@code ! done}, and nesting that
   * would overflow the stack.
   */
  private final class CheckedParser extends ParserImpl {
    private int depth;

    CheckedParser(LoadSettings settings, String text) {
      super(settings, new StreamReader(settings, text));
    }

    @Override
    public Event next() {
      Event event = super.next();
      if (event instanceof CollectionStartEvent start) {
        checkDepth(depth++, locate(event.getStartMark()));
        refuseIf(start.getTag().isPresent(), '!', event);
      } else if (event instanceof CollectionEndEvent) {
        depth--;
      } else if (event instanceof ScalarEvent scalar) {
        refuseIf(
            !scalar.getTag().orElse(Tag.STR.getValue()).equals(Tag.STR.getValue()), '!', event);
        refuseIf(
            scalar.isPlain() && scalar.getValue().isEmpty() && scalar.getAnchor().isPresent(),
            '&',
            event);
      }
      return event;
    }

    private void refuseIf(boolean isWrong, char first, Event event) {
      if (isWrong) {
        throw new SegueException(YamlAdvice.reserved(first)).at(locate(event.getStartMark()));
      }
    }
  }
}
