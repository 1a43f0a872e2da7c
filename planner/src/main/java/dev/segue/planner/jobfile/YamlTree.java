package dev.segue.planner.jobfile;

import dev.segue.spi.error.Limits;
import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import dev.segue.spi.option.Node;
import dev.segue.spi.option.PlainScalars;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Builds a tree from YAML's events, keeping each key's line and each scalar's text. */
final class YamlTree {
  private static final String TEXT_TAG = "tag:yaml.org,2002:str";
  private static final String MERGE_KEY = "<<";

  /** The keys whose values are constants that take their type from YAML. */
  private static final Set<String> CONSTANTS = Set.of("params", "vars", "fillNa");

  private static final Set<String> OLD_BOOLEANS = Set.of("yes", "no", "on", "off");

  private final String file;
  private final Consumer<String> warnings;
  private final Parser parser;
  private final Map<String, Node> anchors = new HashMap<>();
  private long aliasedBytes;

  private YamlTree(String text, String file, Consumer<String> warnings) {
    this.warnings = warnings;
    LoadSettings settings = LoadSettings.builder().setBufferSize(text.length() + 2).build();
    this.file = file;
    this.parser = new ParserImpl(settings, new StreamReader(settings, text));
  }

  /** Reads the one document of a file. */
  static Node parse(String text, String file, Consumer<String> warnings) {
    try {
      return new YamlTree(text, file, warnings).document();
    } catch (YamlEngineException e) {
      throw YamlAdvice.explain(e, text, file);
    }
  }

  private Node document() {
    Node root = new Node.Scalar(null, "", false, new Location(file, 1));
    parser.next();
    while (parser.next().getEventId() == Event.ID.DocumentStart) {
      Node next = node("", locate(parser.peekEvent()), 0);
      if (!root.isNull() && !next.isNull()) {
        throw new SegueException(
                "a second document starts here, but a file holds one job. Remove the `---` before it.")
            .at(next.location());
      }
      root = next.isNull() ? root : next;
      parser.next();
    }
    return root;
  }

  private Node node(String key, Location location, int depth) {
    checkDepth(depth, location);
    NodeEvent event = (NodeEvent) parser.next();
    if (event instanceof AliasEvent alias) {
      return alias(alias, location, depth);
    }
    Node node;
    if (event instanceof ScalarEvent scalar) {
      node = scalar(scalar, key.equals(StreamLoader.SQL) ? firstLineOf(scalar) : location);
    } else if (((CollectionStartEvent) event).getTag().isPresent()) {
      throw new SegueException(YamlAdvice.reserved('!')).at(location);
    } else {
      CollectionStartEvent start = (CollectionStartEvent) event;
      node =
          event.getEventId() == Event.ID.MappingStart
              ? map(key, start, location, depth)
              : list(start, location, depth);
    }
    if (event.getAnchor().isPresent()) {
      anchors.put(event.getAnchor().get().getValue(), node);
    }
    return node;
  }

  /** The text of a block starts on the line after its bar. */
  private Location firstLineOf(ScalarEvent scalar) {
    boolean isBlock =
        scalar.getScalarStyle() == ScalarStyle.LITERAL
            || scalar.getScalarStyle() == ScalarStyle.FOLDED;
    return new Location(file, locate(scalar).line() + (isBlock ? 1 : 0));
  }

  private static Node scalar(ScalarEvent scalar, Location location) {
    String text = scalar.getValue();
    if (!scalar.getTag().orElse(TEXT_TAG).equals(TEXT_TAG)) {
      throw new SegueException(YamlAdvice.reserved('!')).at(location);
    } else if (scalar.isPlain() && text.isEmpty() && scalar.getAnchor().isPresent()) {
      throw new SegueException(YamlAdvice.reserved('&')).at(location);
    }
    return scalar.isPlain() && scalar.getTag().isEmpty()
        ? PlainScalars.read(text, location)
        : new Node.Scalar(text, text, false, location);
  }

  private Node list(CollectionStartEvent start, Location location, int depth) {
    List<Node> items = new ArrayList<>();
    while (!parser.checkEvent(Event.ID.SequenceEnd)) {
      Event first = parser.peekEvent();
      items.add(node("", locate(first), depth + 1));
      if (start.isFlow() && isOpenEnded(first) && !parser.checkEvent(Event.ID.SequenceEnd)) {
        throw cutAtComma("", first);
      }
    }
    parser.next();
    return new Node.Items(items, location);
  }

  private Node map(String owner, CollectionStartEvent start, Location location, int depth) {
    Map<String, Node> entries = new LinkedHashMap<>();
    String previousKey = "";
    Event previousValue = start;
    while (!parser.checkEvent(Event.ID.MappingEnd)) {
      Event keyEvent = parser.peekEvent();
      String key = key(depth);
      Event valueEvent = parser.peekEvent();
      if (isUnquoted(keyEvent) && key.matches("[\\w.-]+:[^/0-9].*") && hasNoColon(valueEvent)) {
        throw new SegueException(
                "YAML needs a space after the colon in `"
                    + key.substring(0, key.indexOf(':') + 1)
                    + "`.")
            .at(locate(keyEvent));
      } else if (start.isFlow()
          && isUnquoted(previousValue)
          && continues(previousValue, keyEvent, valueEvent)) {
        throw cutAtComma(previousKey, previousValue);
      }
      Node earlier = entries.put(key, node(key, locate(keyEvent), depth + 1));
      if (earlier != null) {
        throw new SegueException(
                "the key `"
                    + key
                    + "` is repeated: it is also on line "
                    + earlier.location().line()
                    + ". Keep one of them.")
            .at(locate(keyEvent));
      }
      if (isUnquoted(valueEvent)) {
        warnIfDoubtful(owner, (ScalarEvent) valueEvent);
      }
      previousKey = key;
      previousValue = valueEvent;
    }
    parser.next();
    return new Node.Entries(merged(entries), location);
  }

  /** Warns of what older YAML readers take for a number or a boolean. */
  private void warnIfDoubtful(String owner, ScalarEvent constant) {
    String text = constant.getValue();
    boolean digits = PlainScalars.hasLeadingZero(text);
    if (!digits && !OLD_BOOLEANS.contains(text.toLowerCase(Locale.ROOT))) {
      return;
    }
    if (owner.equals("withColumn")) {
      warnings.accept(
          locate(constant)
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
          locate(constant)
              + ": `"
              + text
              + "` is read as text. Put it in quotes to say so, or "
              + other
              + ".");
    }
  }

  private String key(int depth) {
    Location location = locate(parser.peekEvent());
    if (!(node("", location, depth + 1) instanceof Node.Scalar key)) {
      throw new SegueException(
              "a key must be text. If this is a value that starts with `{` or `[`, put it in quotes.")
          .at(location);
    } else if (key.text().startsWith("\u00A0")) {
      throw new SegueException(YamlAdvice.NO_BREAK_SPACE).at(location);
    }
    return key.text();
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

  private Node alias(AliasEvent alias, Location location, int depth) {
    Node target = anchors.get(alias.getAlias().getValue());
    if (target == null) {
      throw new SegueException(YamlAdvice.reserved('*'))
          .withNote("If this is an alias, its anchor must be complete before it.")
          .at(location);
    }
    weigh(target, location, depth);
    if (target instanceof Node.Scalar scalar) {
      return new Node.Scalar(scalar.value(), scalar.text(), false, location);
    }
    return target instanceof Node.Items list
        ? new Node.Items(list.items(), location)
        : new Node.Entries(((Node.Entries) target).entries(), location);
  }

  /** Counts what an alias stands for against the limits, as if it were written out. */
  private void weigh(Node node, Location alias, int depth) {
    checkDepth(depth, alias);
    aliasedBytes += 2 + (node instanceof Node.Scalar scalar ? scalar.text().length() : 0);
    if (aliasedBytes > Limits.JOB_FILE_BYTES) {
      throw new SegueException(
              "its aliases make this job larger than 1 MiB, the limit for a job file.")
          .at(alias);
    } else if (node instanceof Node.Items list) {
      list.items().forEach(item -> weigh(item, alias, depth + 1));
    } else if (node instanceof Node.Entries map) {
      map.entries()
          .forEach(
              (key, value) -> {
                aliasedBytes += key.length();
                weigh(value, alias, depth + 1);
              });
    }
  }

  private static void checkDepth(int depth, Location location) {
    if (depth > Limits.NESTING_LEVELS) {
      throw new SegueException(
              "this is nested deeper than the limit of " + Limits.NESTING_LEVELS + " levels.")
          .at(location);
    }
  }

  /** Whether a key inside braces is really the rest of the value before it. */
  private static boolean continues(Event previous, Event key, Event value) {
    return hasNoColon(value)
        || isOpenEnded(key)
        || (isOpenEnded(previous)
            && !(key instanceof ScalarEvent name && name.getValue().matches("[\\w.-]+")));
  }

  private static boolean hasNoColon(Event value) {
    return value instanceof ScalarEvent absent
        && absent.isPlain()
        && absent.getValue().isEmpty()
        && absent.getStartMark().map(YamlTree::followsNoColon).orElse(false);
  }

  /** An absent value is marked just after its key's colon, if there is one. */
  private static boolean followsNoColon(Mark mark) {
    return mark.getPointer() == 0 || mark.getBuffer()[mark.getPointer() - 1] != ':';
  }

  /** Whether unquoted text ends inside a parenthesis, a type's angle bracket or an SQL string. */
  private static boolean isOpenEnded(Event event) {
    if (!isUnquoted(event)) {
      return false;
    }
    String text = ((ScalarEvent) event).getValue();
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

  private static boolean isUnquoted(Event event) {
    return event instanceof ScalarEvent scalar && scalar.isPlain() && !scalar.getValue().isEmpty();
  }

  private SegueException cutAtComma(String key, Event value) {
    String text = ((ScalarEvent) value).getValue();
    String what = key.isEmpty() ? "`" + text + "`" : "the value of `" + key + "`";
    return new SegueException("YAML cut " + what + " at its comma. Put the whole value in quotes.")
        .withNote(
            "Inside [ ] and { }, a comma ends unquoted text. Write \"f(a, b)\" for one value, and [a, b] for a list.")
        .at(locate(value));
  }

  private Location locate(Event event) {
    return new Location(file, event.getStartMark().orElseThrow().getLine() + 1);
  }
}
