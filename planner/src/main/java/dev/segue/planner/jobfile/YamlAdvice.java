package dev.segue.planner.jobfile;

import dev.segue.spi.error.Location;
import dev.segue.spi.error.SegueException;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Says what a YAML syntax error means. It never quotes the file, since any line may hold a secret.
 */
final class YamlAdvice {
  static final String NO_BREAK_SPACE =
      "this line has a no-break space, as text from a web page can. Retype its spaces.";

  private YamlAdvice() {}

  static SegueException explain(YamlEngineException error, String text, String file) {
    if (error instanceof ReaderException unreadable) {
      int at = Math.max(0, text.indexOf(unreadable.getCodePoint()));
      int line = 1 + (int) text.chars().limit(at).filter(c -> c == '\n').count();
      return new SegueException(
              String.format(
                  "a job file cannot hold the control character U+%04X. Is this a YAML or JSON file, with the encoding UTF-8?",
                  unreadable.getCodePoint()))
          .at(new Location(file, line));
    }
    if (!(error instanceof MarkedYamlEngineException marked) || marked.getProblemMark().isEmpty()) {
      return new SegueException("this is not valid YAML.").at(new Location(file, 1));
    }
    Mark mark = marked.getProblemMark().get();
    Optional<SegueException> pasted = pastedText(text, mark.getLine() + 1, file);
    if (pasted.isPresent()) {
      return pasted.get();
    }
    Mark start = marked.getContextMark().orElse(mark);
    String context = String.valueOf(marked.getContext());
    String problem = marked.getProblem();
    if (context.contains("quoted scalar") && problem.contains("unexpected")) {
      return new SegueException("a quote that opens here is never closed.").at(locate(file, start));
    } else if (context.contains("simple key")) {
      return new SegueException("expected `key: value`, with a space after the colon.")
          .withNote("If this continues the line before it, indent it further.")
          .at(locate(file, start));
    }
    String line = text.lines().skip(mark.getLine()).findFirst().orElse("");
    if (context.contains("flow")
        && (start.getLine() < mark.getLine() || problem.contains("stream end"))
        && !line.contains("${")) {
      return new SegueException(
              "a `"
                  + (context.contains("sequence") ? "[" : "{")
                  + "` that opens here is not closed, or a comma is missing before line "
                  + (mark.getLine() + 1)
                  + ".")
          .withNote("Inside brackets and braces, quote text that holds any of `, [ ] { }`.")
          .at(locate(file, start));
    }
    return new SegueException(advise(context, problem, line, mark, start)).at(locate(file, mark));
  }

  /** The advice for text that starts with a character that YAML keeps for itself. */
  static String reserved(char first) {
    String shown = first == '`' ? "a backtick" : "`" + first + "`";
    return "in YAML, unquoted text cannot start with " + shown + ". Put the whole value in quotes.";
  }

  /** Looks for what comes along when a job is copied from a page, up to the line of the error. */
  private static Optional<SegueException> pastedText(String text, int lastLine, String file) {
    List<String> lines = text.lines().limit(lastLine).toList();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).stripLeading();
      String advice = null;
      if (line.startsWith("```")) {
        advice = "this line is a Markdown fence. Remove it, and the one that closes it.";
      } else if (line.startsWith("//") || line.startsWith("/*")) {
        advice = "a comment starts with `#`.";
      } else if (line.startsWith("\u00A0")
          || line.startsWith("-\u00A0")
          || line.contains(":\u00A0")) {
        advice = NO_BREAK_SPACE;
      }
      if (advice != null) {
        return Optional.of(new SegueException(advice).at(new Location(file, i + 1)));
      }
    }
    return Optional.empty();
  }

  private static String advise(String context, String problem, String line, Mark mark, Mark start) {
    char found = mark.getColumn() < line.length() ? line.charAt(mark.getColumn()) : ' ';
    String indentation = line.substring(0, line.length() - line.stripLeading().length());
    if (found == '\t' || indentation.contains("\t")) {
      return "this line has a tab, but YAML indents with spaces. Replace each tab with spaces.";
    } else if (context.contains("alias") || problem.contains("alias")) {
      return reserved('*') + "\n  If this is an alias, its anchor must come before it.";
    } else if (context.contains("anchor")) {
      return reserved('&');
    } else if (context.contains("tag") || problem.contains("tag")) {
      return reserved('!');
    } else if (context.contains("block scalar")) {
      return "in YAML, unquoted text cannot start with `>` or `|`. Put the whole value in quotes.";
    } else if (problem.contains("cannot start any token") && "`@%".indexOf(found) >= 0) {
      return reserved(found);
    } else if (problem.contains("escape")) {
      return "in double quotes, a backslash starts an escape. Double it, or use single quotes.";
    } else if (problem.contains("mapping values are not allowed")) {
      return line.indexOf(':') == mark.getColumn()
          ? "this key is indented further than the one before it, which already has a value.\n  Line it up with its neighbours, or quote the text if it continues that value."
          : "YAML reads `: ` inside unquoted text as the start of a value. Put the whole value in quotes.";
    } else if (context.contains("flow")) {
      return line.contains("${") && found == '{'
          ? "inside braces and brackets, a value with `${...}` needs quotes: \"${env:NAME}\"."
          : "YAML cannot read column "
              + (mark.getColumn() + 1)
              + ". Inside brackets and braces, quote text that holds any of `, [ ] { }` or `: `.";
    } else if (context.contains("block") && mark.getColumn() == indentation.length()) {
      return "this line's indentation does not fit the block that starts on line "
          + (start.getLine() + 1)
          + ". Line it up with its neighbours.";
    } else if (context.contains("block")) {
      return "more text follows the end of a value, at column "
          + (mark.getColumn() + 1)
          + ".\n  If the value starts with a quote or a bracket, put all of it in double quotes.";
    }
    return "this is not valid YAML at column "
        + (mark.getColumn() + 1)
        + ". Check the indentation, and quote text that holds punctuation.";
  }

  private static Location locate(String file, Mark mark) {
    return new Location(file, mark.getLine() + 1);
  }
}
