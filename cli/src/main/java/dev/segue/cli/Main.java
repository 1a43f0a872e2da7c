package dev.segue.cli;

import static java.util.Objects.requireNonNullElse;

import dev.segue.cli.demo.BrokerCommand;
import dev.segue.cli.demo.DemoCommand;
import dev.segue.cli.terminal.Terminal;
import dev.segue.cli.usage.Arguments;
import dev.segue.cli.usage.Command;
import dev.segue.cli.usage.Completion;
import dev.segue.cli.usage.Flag;
import dev.segue.cli.usage.Help;
import dev.segue.spi.error.SegueException;
import java.nio.file.Path;
import java.util.List;

/** The {@code segue} command. */
public final class Main {
  private final Terminal terminal;
  private final StopSignals signals;
  private final Path folder;

  Main(Terminal terminal, StopSignals signals) {
    this(terminal, signals, Path.of(""));
  }

  private Main(Terminal terminal, StopSignals signals, Path folder) {
    this.folder = folder;
    this.terminal = terminal;
    this.signals = signals;
  }

  public static void main(String[] words) {
    System.exit(new Main(Terminal.install(), StopSignals.OF_PROCESS).run(List.of(words)));
  }

  /** Runs a command inside this process, as if from a working folder. It handles no signals. */
  public static int runIn(Path folder, Terminal terminal, List<String> words) {
    return new Main(terminal, action -> {}, folder).run(words);
  }

  /** Does what the words say, and gives the exit status. */
  int run(List<String> words) {
    FailurePrinter failures =
        new FailurePrinter(
            terminal,
            words.contains(Flag.VERBOSE.spelling())
                ? FailurePrinter.Detail.TRACE
                : FailurePrinter.Detail.MESSAGE);
    try {
      if (words.isEmpty()) {
        terminal.err().print(Help.overview());
        return ExitStatus.REFUSED;
      }
      List<String> rest = words.subList(1, words.size());
      return switch (words.get(0)) {
        case "--version", "-V", "version" ->
            print(
                "segue "
                    + requireNonNullElse(
                        Main.class.getPackage().getImplementationVersion(), "(not packaged)")
                    + "\n");
        case "--help", "-h", "help" ->
            print(rest.isEmpty() ? Help.overview() : Help.of(Command.named(rest.get(0))));
        default -> run(Arguments.parse(Command.named(words.get(0)), rest, folder), failures);
      };
    } catch (SegueException e) {
      failures.show(e);
      return ExitStatus.of(e, ExitStatus.REFUSED);
    } catch (Exception | Error e) {
      failures.show(e);
      return ExitStatus.FAILED;
    }
  }

  private int run(Arguments arguments, FailurePrinter failures) throws Exception {
    if (arguments.has(Flag.HELP)) {
      return print(Help.of(arguments.command()));
    }
    Logging.configure(arguments);
    return switch (arguments.command()) {
      case RUN -> new RunCommand(terminal, failures, signals).run(arguments);
      case CHECK -> print(CheckCommand.report(arguments, terminal));
      case STATUS -> print(StatusCommand.report(arguments, terminal));
      case PREVIEW -> {
        PreviewCommand.print(arguments, terminal);
        yield print("");
      }
      case STATE -> {
        StateCommand.print(arguments, terminal);
        yield print("");
      }
      case FORK -> {
        ForkCommand.fork(arguments, terminal);
        yield ExitStatus.DONE;
      }
      case SCHEMA -> print(DataFiles.of(arguments, terminal).columns(terminal).toDdl() + "\n");
      case INIT -> print(InitCommand.write(arguments, terminal));
      case DEMO -> {
        signals.onSignal(Thread.currentThread()::interrupt);
        yield new DemoCommand(terminal).run() ? ExitStatus.DONE : ExitStatus.FAILED;
      }
      case BROKER -> {
        signals.onSignal(Thread.currentThread()::interrupt);
        BrokerCommand.serve(arguments, terminal);
        yield ExitStatus.DONE;
      }
      case COMPLETION -> print(Completion.script(arguments.operand()));
    };
  }

  private int print(String text) {
    terminal.out().print(text);
    return terminal.out().checkError() ? ExitStatus.FAILED : ExitStatus.DONE;
  }
}
